//! Saving of plain structs.

/// Saves a struct field for field, as the first variant of an enum.
///
/// A binary format has no names to go by, so without that tag no field could ever be added. To add
/// one, write the enum out by hand with a second variant, as `Grid` has its own.
#[doc(hidden)]
#[macro_export]
macro_rules! save_as_v1 {
    ($name:literal: $type:ident { $($field:ident: $of:ty),* $(,)? }) => {
        const _: () = {
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(rename = $name)]
            enum Saved {
                V1 { $($field: $of),* },
            }

            impl serde::Serialize for $type {
                fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    let Self { $($field),* } = self.clone();
                    Saved::V1 { $($field),* }.serialize(to)
                }
            }

            impl<'de> serde::Deserialize<'de> for $type {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    let Saved::V1 { $($field),* } = Saved::deserialize(from)?;
                    Ok(Self { $($field),* })
                }
            }
        };
    };
}
