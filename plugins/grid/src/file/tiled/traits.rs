//! What a Tiled layer, tileset, tile or object says about the terrain.

use ::tiled::{Layer, Object, Properties, PropertyValue, Tile, Tileset};
use bevy_math::IVec2;

use crate::{Grid, Legend, MapError, Terrain};

/// As a property, or as the name of a layer or a class, each of these makes walls.
const SOLID: [&str; 9] = [
    "wall",
    "walls",
    "solid",
    "blocked",
    "collides",
    "collision",
    "collisions",
    "obstacle",
    "obstacles",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Traits {
    terrain: Option<Terrain>,
    walkable: Option<bool>,
    transparent: Option<bool>,
    cost: Option<u8>,
}

impl Traits {
    pub(super) fn of_layer(layer: &Layer, legend: &Legend) -> Result<Self, MapError> {
        let names = [&*layer.user_type, &layer.name];
        Self::read(&layer.properties, &names, legend, &format!("the layer {:?}", layer.name))
    }

    pub(super) fn of_tileset(tileset: &Tileset, legend: &Legend) -> Result<Self, MapError> {
        let owner = format!("the tileset {:?}", tileset.name);
        Self::read(&tileset.properties, &[&tileset.user_type], legend, &owner)
    }

    pub(super) fn of_tile(tile: &Tile, id: u32, legend: &Legend) -> Result<Self, MapError> {
        let owner = format!("the tile {id} of the tileset {:?}", tile.tileset().name);
        let mut traits = Self::read(&tile.properties, &[&tile.user_type], legend, &owner)?;
        let has_shapes =
            tile.collision.as_ref().is_some_and(|shapes| !shapes.object_data().is_empty());
        traits.walkable =
            traits.walkable.or((has_shapes && traits.terrain.is_none()).then_some(false));
        Ok(traits)
    }

    pub(super) fn of_object(
        object: &Object,
        class: &str,
        legend: &Legend,
    ) -> Result<Self, MapError> {
        // On an object it is more likely a price.
        let mut properties = object.properties.clone();
        properties.retain(|name, _| !name.trim().eq_ignore_ascii_case("cost"));
        Self::read(&properties, &[class], legend, &format!("the object {}", object.id()))
    }

    fn read(
        properties: &Properties,
        names: &[&str],
        legend: &Legend,
        owner: &str,
    ) -> Result<Self, MapError> {
        let is_solid =
            |name: &str| SOLID.iter().any(|solid| name.trim().eq_ignore_ascii_case(solid));
        let named = names.iter().find_map(|name| {
            legend.terrain(name).cloned().or_else(|| is_solid(name).then(|| legend.plain(false)))
        });
        let mut traits = Self { terrain: named, ..Self::default() };
        let mut properties: Vec<_> = properties.iter().collect();
        properties.sort_by_key(|&(name, _)| name);
        for (name, value) in properties {
            let text = match value {
                PropertyValue::BoolValue(value) => value.to_string(),
                PropertyValue::IntValue(value) => value.to_string(),
                PropertyValue::FloatValue(value) => value.to_string(),
                PropertyValue::StringValue(value) => value.trim().to_lowercase(),
                _ => String::new(),
            };
            let wrong = |cure: &str| {
                MapError::of(format!(
                    "the property {name:?} of {owner} is {text:?}. Make it {cure}."
                ))
            };
            let flag = || match &*text {
                "true" | "1" => Ok(true),
                "false" | "0" => Ok(false),
                _ => Err(wrong("true or false")),
            };
            match &*name.trim().to_lowercase() {
                "walkable" => traits.walkable = Some(flag()?),
                "transparent" => traits.transparent = Some(flag()?),
                "opaque" => traits.transparent = Some(!flag()?),
                "cost" => {
                    traits.cost = Some(
                        text.parse()
                            .ok()
                            .filter(|&cost| cost > 0)
                            .ok_or_else(|| wrong("a whole number from 1 to 255"))?,
                    )
                }
                "terrain" => {
                    traits.terrain = Some(
                        legend
                            .terrain(&text)
                            .ok_or_else(|| wrong("the name of a terrain that the game has"))?
                            .clone(),
                    )
                }
                name if is_solid(name) => traits.walkable = Some(!flag()?),
                _ => {}
            }
        }
        Ok(traits)
    }

    /// Takes from its tileset, layer or group whatever it does not say itself.
    pub(super) fn or(self, outer: &Self) -> Self {
        if self.terrain.is_some() {
            return self;
        }
        Self {
            terrain: outer.terrain.clone(),
            walkable: self.walkable.or(outer.walkable),
            transparent: self.transparent.or(outer.transparent),
            cost: self.cost.or(outer.cost),
        }
    }

    /// What says nothing is decoration, and leaves the cell as the layers below have made it.
    pub(super) fn apply(
        &self,
        grid: &mut Grid,
        cell: IVec2,
        legend: &Legend,
    ) -> Result<(), MapError> {
        let Some(below) = grid.get(cell).filter(|_| *self != Self::default()) else {
            return Ok(());
        };
        let terrain = self.terrain.as_ref().unwrap_or(below);
        let mut terrain = match self.walkable {
            Some(walkable) if walkable != terrain.walkable => legend.plain(walkable),
            _ => terrain.clone(),
        };
        terrain.transparent = self.transparent.unwrap_or(terrain.transparent);
        terrain.cost = self.cost.unwrap_or(terrain.cost);
        Ok(grid.set(cell, &terrain)?)
    }
}
