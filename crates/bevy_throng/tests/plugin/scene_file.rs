//! Scene files, laid out as Bevy's are and written through the same reflection, in RON, JSON or postcard.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::relationship::RelationshipHookMode;
use bevy::prelude::*;
use bevy::reflect::serde::{
    ReflectDeserializerProcessor, ReflectSerializerProcessor, TypedReflectDeserializer,
    TypedReflectSerializer,
};
use bevy::reflect::{TypeRegistration, TypeRegistry};
use ron::value::RawValue;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::game::Game;

/// Writes an entity as Bevy does with its `serialize` feature, which these tests are built without.
pub struct EntityBits;

impl ReflectSerializerProcessor for EntityBits {
    fn try_serialize<S: Serializer>(
        &self,
        value: &dyn PartialReflect,
        _: &TypeRegistry,
        to: S,
    ) -> Result<Result<S::Ok, S>, S::Error> {
        match value.try_downcast_ref::<Entity>() {
            Some(entity) => to.serialize_u64(entity.to_bits()).map(Ok),
            None => Ok(Err(to)),
        }
    }
}

impl ReflectDeserializerProcessor for EntityBits {
    fn try_deserialize<'de, D: Deserializer<'de>>(
        &mut self,
        of: &TypeRegistration,
        _: &TypeRegistry,
        from: D,
    ) -> Result<Result<Box<dyn PartialReflect>, D>, D::Error> {
        match of.type_id() == TypeId::of::<Entity>() {
            true => Ok(Ok(Box::new(Entity::from_bits(u64::deserialize(from)?)))),
            false => Ok(Err(from)),
        }
    }
}

/// One component or resource, as it is written.
pub trait Format {
    fn write(value: TypedReflectSerializer<EntityBits>) -> Self;
    fn read(&self, seed: TypedReflectDeserializer<EntityBits>) -> Box<dyn PartialReflect>;
}

pub type Ron = Box<RawValue>;
pub type Json = serde_json::Value;
pub type Postcard = Vec<u8>;

impl Format for Ron {
    fn write(value: TypedReflectSerializer<EntityBits>) -> Self {
        RawValue::from_rust(&value).unwrap()
    }

    fn read(&self, seed: TypedReflectDeserializer<EntityBits>) -> Box<dyn PartialReflect> {
        seed.deserialize(&mut ron::Deserializer::from_str(self.get_ron()).unwrap()).unwrap()
    }
}

impl Format for Json {
    fn write(value: TypedReflectSerializer<EntityBits>) -> Self {
        serde_json::to_value(value).unwrap()
    }

    fn read(&self, seed: TypedReflectDeserializer<EntityBits>) -> Box<dyn PartialReflect> {
        seed.deserialize(self).unwrap()
    }
}

impl Format for Postcard {
    fn write(value: TypedReflectSerializer<EntityBits>) -> Self {
        postcard::to_allocvec(&value).unwrap()
    }

    fn read(&self, seed: TypedReflectDeserializer<EntityBits>) -> Box<dyn PartialReflect> {
        let mut bytes = postcard::Deserializer::from_bytes(self);
        let value = seed.deserialize(&mut bytes).unwrap();
        // In Bevy's files nothing marks where a value ends, so any left over would spoil the next.
        assert!(bytes.finalize().unwrap().is_empty(), "{value:?}");
        value
    }
}

#[derive(Serialize, Deserialize)]
pub struct SceneFile<F> {
    resources: BTreeMap<String, F>,
    entities: BTreeMap<u64, SavedEntity<F>>,
}

#[derive(Serialize, Deserialize)]
struct SavedEntity<F> {
    components: BTreeMap<String, F>,
}

fn components<F: Format>(entity: EntityRef, types: &TypeRegistry) -> BTreeMap<String, F> {
    let values =
        types.iter_with_data::<ReflectComponent>().filter_map(|(_, it)| it.reflect(entity));
    let write = |it: &dyn Reflect| {
        F::write(TypedReflectSerializer::with_processor(
            it.as_partial_reflect(),
            types,
            &EntityBits,
        ))
    };
    values.map(|it| (it.reflect_type_path().into(), write(it))).collect()
}

impl<F: Format> SceneFile<F> {
    /// These entities, and the plugin's settings.
    pub fn of(game: &Game, entities: &[Entity]) -> Self {
        let (world, types) = (game.world(), game.world().resource::<AppTypeRegistry>().read());
        let settings = types.iter_with_data::<ReflectResource>().map(|(it, _)| it);
        let settings = settings.filter(|it| it.type_info().type_path().starts_with("bevy_throng"));
        let settings = settings.filter_map(|it| {
            let value = world
                .iter_entities()
                .find_map(|holder| it.data::<ReflectComponent>()?.reflect(holder))?;
            let value = TypedReflectSerializer::with_processor(
                value.as_partial_reflect(),
                &types,
                &EntityBits,
            );
            Some((it.type_info().type_path().into(), F::write(value)))
        });
        let save = |&it: &Entity| {
            (it.to_bits(), SavedEntity { components: components(world.entity(it), &types) })
        };
        Self { resources: settings.collect(), entities: entities.iter().map(save).collect() }
    }

    /// Returns the new id of each entity. Every type in the file must be known.
    pub fn open(&self, game: &mut Game) -> EntityHashMap<Entity> {
        let types = game.world().resource::<AppTypeRegistry>().clone();
        let types = types.read();
        let read = |path: &str, text: &F| {
            let of = types.get_with_type_path(path).expect(path);
            (
                of.data::<ReflectComponent>().expect(path),
                text.read(TypedReflectDeserializer::with_processor(of, &types, &mut EntityBits)),
            )
        };
        for (component, value) in self.resources.iter().map(|(path, text)| read(path, text)) {
            let holder =
                game.world().iter_entities().find(|&it| component.contains(it)).unwrap().id();
            component.apply(game.entity(holder), &*value);
        }
        let mut ids = EntityHashMap::from_iter(
            self.entities.keys().rev().map(|&old| (Entity::from_bits(old), game.spawn(()))),
        );
        for (&old, saved) in self.entities.iter().rev() {
            for (component, value) in saved.components.iter().map(|(path, text)| read(path, text)) {
                let mut new = game.entity(ids[&Entity::from_bits(old)]);
                component.apply_or_insert_mapped(
                    &mut new,
                    &*value,
                    &types,
                    &mut ids,
                    RelationshipHookMode::Skip,
                );
            }
        }
        ids
    }
}
