//! What the map view needs to know: each terrain's look and each entity's glyph.

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{creatures::Kind, loot::Item, melee::Remains, terrain::*};

/// Terrain, character, its colour, the cell's colour, and grain.
const LOOKS: [(Terrain, char, u32, u32, f32); 20] = [
    (GRASS, '\'', 0x5d9e50, 0x356637, 0.16),
    (ROAD, ' ', 0x000000, 0x3e424c, 0.07),
    (LANE_ACROSS, '—', 0xb9a85a, 0x3e424c, 0.07),
    (LANE_DOWN, '|', 0xb9a85a, 0x3e424c, 0.07),
    (PAVEMENT, ' ', 0x000000, 0x666a73, 0.10),
    (TREE, '🌲', 0x8fdc80, 0x356637, 0.16),
    (WATER, '≈', 0x6aa6dc, 0x25507f, 0.14),
    (CAR, '🚗', 0x8fa6c4, 0x3e424c, 0.07),
    (WALL, '#', 0x7d4334, 0xa35d48, 0.12),
    (WINDOW, '□', 0xd5f0fa, 0x5f9ab5, 0.0),
    (FLOOR, '·', 0x806647, 0x57442f, 0.10),
    (SHELF, '▤', 0xb99663, 0x57442f, 0.0),
    (CLOSED_DOOR, '+', 0x4a2f12, 0xdca549, 0.0),
    (OPEN_DOOR, '/', 0xdca549, 0x57442f, 0.0),
    (BROKEN_DOOR, '%', 0x96733a, 0x57442f, 0.0),
    (STAIRS_DOWN, '>', 0xffffff, 0x17130f, 0.0),
    (STAIRS_UP, '<', 0xffffff, 0x7d7461, 0.0),
    (STONE, '#', 0x565a63, 0x747984, 0.16),
    (DIRT, '·', 0x574c3f, 0x352e27, 0.14),
    (Terrain::floor("swamp"), '"', 0x5f7f55, 0x33452f, 0.16),
];

const REMAINS: Glyph = Glyph::new('☠', Color::srgb_u8(190, 60, 60));

/// What the help screen explains besides creatures and items.
pub const SCENERY: [(Glyph, &str); 7] = {
    const WOOD: Color = Color::srgb_u8(0xdc, 0xa5, 0x49);
    [
        (Glyph::new('+', WOOD), "closed door"),
        (Glyph::new('/', WOOD), "open door"),
        (Glyph::new('%', WOOD), "broken door"),
        (Glyph::new('□', Color::srgb_u8(0xd5, 0xf0, 0xfa)), "window"),
        (Glyph::new('>', Color::WHITE), "stairs down"),
        (Glyph::new('<', Color::WHITE), "stairs up"),
        (REMAINS, "remains"),
    ]
};

pub fn plugin(app: &mut App) {
    let color = |hex: u32| {
        let [_, red, green, blue] = hex.to_be_bytes();
        Color::srgb_u8(red, green, blue)
    };
    for (terrain, glyph, ink, paper, grain) in LOOKS {
        app.add_look(terrain.name, Look { grain, ..Look::new(glyph, color(ink), color(paper)) });
    }
    app.add_observer(dress_creature).add_observer(dress_item).add_observer(dress_remains);
}

pub fn glyph_of_kind(kind: &Kind) -> Glyph {
    let creature = kind.creature();
    Glyph::new(creature.glyph, Srgba::from_u8_array_no_alpha(creature.color).into()).on_layer(2)
}

pub fn glyph_of_item(item: Item) -> Glyph {
    let (glyph, color) = match item {
        Item::Supplies => ('$', Color::srgb_u8(255, 214, 90)),
        Item::FirstAid => ('✚', Color::srgb_u8(255, 140, 150)),
        Item::Crowbar => ('⚒', Color::srgb_u8(200, 215, 235)),
        Item::Jacket => ('👕', Color::srgb_u8(215, 170, 120)),
    };
    Glyph::new(glyph, color).on_layer(1)
}

fn dress_creature(
    inserted: On<Insert, Kind>,
    kinds: Query<&Kind>,
    mut commands: Commands,
) -> Result {
    let kind = kinds.get(inserted.entity)?;
    let mut creature = commands.entity(inserted.entity);
    creature.insert(glyph_of_kind(kind)).insert_if(MapFocus, || kind.is_hero());
    Ok(())
}

fn dress_item(inserted: On<Insert, Item>, items: Query<&Item>, mut commands: Commands) -> Result {
    commands.entity(inserted.entity).insert(glyph_of_item(*items.get(inserted.entity)?));
    Ok(())
}

fn dress_remains(inserted: On<Insert, Remains>, mut commands: Commands) {
    commands.entity(inserted.entity).insert(REMAINS);
}
