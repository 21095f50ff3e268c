//! Has scenes hold a component's versioned format, where Bevy would write its private fields.
//!
//! Release 0.1 wrote those fields, and its scenes must still open. RON cannot be asked whether a
//! struct or an enum comes next, so the versioned format is the one field, `saved`, of a struct. A
//! binary format has no names to tell the two apart by, so it keeps the fields.

use std::any::TypeId;
use std::convert::identity;
use std::fmt::{self, Formatter};
use std::marker::PhantomData;

use bevy::prelude::*;
use bevy::reflect::serde::{
    DeserializeWithRegistry, ReflectDeserializeWithRegistry, ReflectSerializeWithRegistry,
    SerializeWithRegistry, TypedReflectDeserializer, TypedReflectSerializer,
};
use bevy::reflect::structs::{DynamicStruct, Struct};
use bevy::reflect::{TypeRegistration, TypeRegistry, Typed};
use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[cfg(feature = "tilemap_chunk")]
use crate::TerrainTable;
use crate::{Agent, Footprint, HoldTile, Link, PathBudget, Side, Terrain};

const SAVED: &str = "saved";

pub(super) fn register(app: &mut App) {
    macro_rules! register {
        ($($type:ty),*) => {$(
            app.register_type_data::<$type, ReflectSerializeWithRegistry>()
                .register_type_data::<$type, ReflectDeserializeWithRegistry>();
        )*};
    }
    register!(Agent, Footprint, HoldTile, Link, Side, Terrain, PathBudget);
    #[cfg(feature = "tilemap_chunk")]
    register!(TerrainTable);
}

/// Implements both traits for a struct, or for a newtype round one of the core's.
macro_rules! versioned {
    ($type:ident: $inner:ty, $unwrap:expr, $wrap:expr) => {
        impl SerializeWithRegistry for $type {
            fn serialize<S: Serializer>(
                &self,
                to: S,
                types: &TypeRegistry,
            ) -> Result<S::Ok, S::Error> {
                let writer = Writer::<$inner>($unwrap(Clone::clone(self)), types);
                match is_same::<Self, $inner>() {
                    true => writer.serialize(to),
                    false => to.serialize_newtype_struct(stringify!($type), &writer),
                }
            }
        }

        impl<'de> DeserializeWithRegistry<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(
                from: D,
                types: &TypeRegistry,
            ) -> Result<Self, D::Error> {
                let reader = Reader::<$inner>(types, PhantomData);
                match is_same::<Self, $inner>() {
                    true => reader.visit_newtype_struct(from),
                    false => from.deserialize_newtype_struct(stringify!($type), reader),
                }
                .map($wrap)
            }
        }
    };
    ($type:ident) => {
        versioned!($type: $type, identity, identity);
    };
}

versioned!(Agent);
versioned!(Footprint);
versioned!(HoldTile);
versioned!(Link);
versioned!(Side);
#[cfg(feature = "tilemap_chunk")]
versioned!(TerrainTable);
versioned!(Terrain: throng::Terrain, throng::Terrain::from, Terrain::from);
versioned!(PathBudget: throng::Budget, |it: PathBudget| it.0, PathBudget);

fn is_same<A: 'static, B: 'static>() -> bool {
    TypeId::of::<A>() == TypeId::of::<B>()
}

struct Writer<'a, T>(T, &'a TypeRegistry);

impl<T: Struct + Typed + TypePath + Serialize> Serialize for Writer<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !to.is_human_readable() {
            // Field by field, since Bevy would hand the whole value back to this function.
            let info = T::type_info().as_struct().map_err(serde::ser::Error::custom)?;
            let mut fields = to.serialize_struct(T::short_type_path(), info.field_len())?;
            for (name, (_, value)) in info.field_names().iter().zip(self.0.iter_fields()) {
                fields.serialize_field(name, &TypedReflectSerializer::new(value, self.1))?;
            }
            return fields.end();
        }
        let mut fields = to.serialize_struct(T::short_type_path(), 1)?;
        fields.serialize_field(SAVED, &self.0)?;
        fields.end()
    }
}

struct Reader<'a, T>(&'a TypeRegistry, PhantomData<T>);

/// An `f32` among 0.1's fields, where JSON has `null` for infinity.
#[derive(Deserialize)]
#[serde(untagged)]
enum Number {
    OrNull(Option<f32>),
}

impl<'de, T: FromReflect + Typed + TypePath + DeserializeOwned> Visitor<'de> for Reader<'_, T> {
    type Value = T;

    fn expecting(&self, text: &mut Formatter) -> fmt::Result {
        text.write_str(T::short_type_path())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        if from.is_human_readable() {
            return from.deserialize_struct(T::short_type_path(), &[SAVED], self);
        }
        let without_format = TypeRegistration::of::<T>();
        from_fields(&*TypedReflectDeserializer::new(&without_format, self.0).deserialize(from)?)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let (mut saved, mut fields) = (None, DynamicStruct::default());
        while let Some(name) = map.next_key::<String>()? {
            let field = T::type_info().as_struct().ok().and_then(|info| info.field(&name));
            match field.and_then(|field| self.0.get(field.type_id())) {
                Some(of) if of.type_id() == TypeId::of::<f32>() => {
                    let Number::OrNull(number) = map.next_value()?;
                    fields.insert(name, number.unwrap_or(f32::INFINITY));
                }
                Some(of) => {
                    let value = map.next_value_seed(TypedReflectDeserializer::new(of, self.0))?;
                    fields.insert_boxed(name, value);
                }
                None if name == SAVED => saved = Some(map.next_value()?),
                None => return Err(Error::unknown_field(&name, &[SAVED])),
            }
        }
        saved.map_or_else(|| from_fields(&fields), Ok)
    }
}

fn from_fields<T: FromReflect + TypePath, E: Error>(fields: &dyn PartialReflect) -> Result<T, E> {
    T::from_reflect(fields).ok_or_else(|| E::custom(format!("{} lacks a field", T::type_path())))
}
