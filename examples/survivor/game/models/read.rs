//! Reads the models, and checks what they say of one another.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_troupe::prelude::*;

use super::{
    super::{creatures::SURVIVOR, followers::FOLLOWER, sewers, town},
    Does, Models,
};

const TERRAIN: &str = "survivor/terrain.ron";
const CREATURES: &str = "survivor/creatures.ron";
const ITEMS: &str = "survivor/items.ron";
const MINDS: &str = "survivor/minds.ron";
const FACTIONS: &str = "survivor/factions.ron";
const CROWDS: &str = "survivor/crowds.ron";
const LOOT: &str = "survivor/loot.ron";

pub const FILES: &[(&str, &str)] = &[
    (TERRAIN, include_str!("../../../../assets/survivor/terrain.ron")),
    (CREATURES, include_str!("../../../../assets/survivor/creatures.ron")),
    (ITEMS, include_str!("../../../../assets/survivor/items.ron")),
    (MINDS, include_str!("../../../../assets/survivor/minds.ron")),
    (FACTIONS, include_str!("../../../../assets/survivor/factions.ron")),
    (CROWDS, include_str!("../../../../assets/survivor/crowds.ron")),
    (LOOT, include_str!("../../../../assets/survivor/loot.ron")),
];

const ORDER: &str = "the first number is above the second. Swap them.";
const FURTHEST: u8 = 60;

type Checked = Result<(), ContentError>;

impl Content for Models {
    fn read(files: &Files) -> Result<Self, ContentError> {
        let models = Self {
            terrain: files.parse(TERRAIN)?,
            creatures: files.parse(CREATURES)?,
            items: files.parse(ITEMS)?,
            minds: files.parse(MINDS)?,
            factions: files.parse(FACTIONS)?,
            crowds: files.parse(CROWDS)?,
            loot: files.parse(LOOT)?,
        };
        let checks =
            [check_needed, check_terrain, check_creatures, check_items, check_tables, check_marks];
        checks.into_iter().try_for_each(|check| check(&models, files)).map(|()| models)
    }

    fn adapt(world: &mut World) -> Result {
        Ok(world.run_system_cached(super::reload::adapt)?)
    }
}

/// The names that the game's code uses.
fn check_needed(models: &Models, files: &Files) -> Checked {
    files.require(TERRAIN, &models.terrain, town::TERRAIN.into_iter().chain(sewers::TERRAIN))?;
    files.require(CREATURES, &models.creatures, [SURVIVOR])?;
    files.require(MINDS, &models.minds, [FOLLOWER])?;
    files.require(CROWDS, &models.crowds, ["streets", "sewers", "invasion"])?;
    files.require(LOOT, &models.loot, ["home", "drop"])?;
    let is_open = super::is_open(&models.lay("floor"));
    files.check(
        [TERRAIN, "floor", ""],
        is_open,
        "the hero starts on it. Make it neither solid nor shut.",
    )?;
    files.check(
        [CREATURES, SURVIVOR, "alive"],
        models.creatures[SURVIVOR].alive,
        "the hero has to be alive. Set `alive: true`.",
    )
}

fn check_terrain(models: &Models, files: &Files) -> Checked {
    for (name, ground) in models.terrain.iter() {
        let (broken, searched) =
            (ground.breaks.map(|(_, left)| left), ground.searched.map(|(_, left)| left));
        let changes = [
            ("opens", ground.opens),
            ("closes", ground.closes),
            ("barricades", ground.barricades),
            ("breaks", broken),
            ("searched", searched),
        ];
        for (field, other) in changes.into_iter().filter_map(|(field, other)| Some((field, other?)))
        {
            files.check_name([TERRAIN, &name, field], &other, &models.terrain, "terrain")?;
        }
        ground.searched.iter().try_for_each(|(table, _)| {
            files.check_name([TERRAIN, &name, "searched"], table, &models.loot, "loot table")
        })?;
    }
    Ok(())
}

fn check_creatures(models: &Models, files: &Files) -> Checked {
    for (name, creature) in models.creatures.iter() {
        let at = |field| [CREATURES, name.as_str(), field];
        files.check_name(at("faction"), &creature.faction, &models.factions, "faction")?;
        files.check_name(at("mind"), &creature.mind, &models.minds, "mind")?;
        creature
            .carries
            .iter()
            .try_for_each(|item| files.check_name(at("carries"), item, &models.items, "item"))?;
        creature.rises_as.iter().try_for_each(|other| {
            files.check_name(at("rises_as"), other, &models.creatures, "creature")
        })?;
        files.check(
            at("infects"),
            creature.infects <= 100,
            "it is a chance in 100. Use 100 at most.",
        )?;
        files.check(
            at("rises_as"),
            creature.rises_as.is_none_or(|kind| &*kind != super::super::creatures::SURVIVOR),
            "there is only one hero. Name another creature.",
        )?;
        files.check(at("health"), creature.health > 0, "it is 0. Use 1 or more.")?;
        files.check(at("damage"), creature.damage.0 <= creature.damage.1, ORDER)?;
        files.check(
            at("speed"),
            (1..=1000).contains(&creature.speed),
            "it is out of range. Use 1 to 1000.",
        )?;
        files.check(at("sight"), creature.sight <= FURTHEST, "it is too far. Use 60 at most.")?;
    }
    let creatures =
        models.creatures.iter().map(|(name, own)| (CREATURES, name, "color", own.look.color));
    let items = models.items.iter().map(|(name, own)| (ITEMS, name, "color", own.look.color));
    let terrain = models.terrain.iter().flat_map(|(name, own)| {
        [(TERRAIN, name, "color", own.look.color), (TERRAIN, name, "paper", own.paper)]
    });
    for (file, name, field, color) in creatures.chain(items).chain(terrain) {
        files.check(
            [file, &name, field],
            color < 1 << 24,
            "it has too many digits. Write it as 0xRRGGBB.",
        )?;
    }
    for (name, side) in models.factions.iter() {
        side.enemies.iter().try_for_each(|enemy| {
            files.check_name([FACTIONS, &name, "enemies"], enemy, &models.factions, "faction")
        })?;
    }
    Ok(())
}

fn check_items(models: &Models, files: &Files) -> Checked {
    for (name, thing) in models.items.iter() {
        let at = |field| [ITEMS, name.as_str(), field];
        if let Does::Shoot { damage, range, .. } | Does::Explode { damage, range, .. } = thing.does
        {
            files.check(at("damage"), damage.0 <= damage.1, ORDER)?;
            files.check(
                at("range"),
                (2..=FURTHEST).contains(&range),
                "it is out of range. Use 2 to 60.",
            )?;
        }
        if let Does::Shoot { ammo, .. } = thing.does {
            files.check_name(at("ammo"), &ammo, &models.items, "item")?;
            files.check(
                at("ammo"),
                models.items[&ammo].does == Does::Load,
                "that is no ammunition. Give it `does: Load`.",
            )?;
        }
        let needs_charges = matches!(thing.does, Does::Shoot { .. } | Does::Barricade);
        files.check(
            at("charges"),
            !needs_charges || thing.charges > 0,
            "it has none. Give it `charges: 1` or more.",
        )?;
    }
    Ok(())
}

fn check_tables(models: &Models, files: &Files) -> Checked {
    for (name, table) in models.crowds.iter() {
        table.iter().try_for_each(|(kind, _)| {
            files.check_name([CROWDS, &name, ""], &kind, &models.creatures, "creature")
        })?;
        files.check(
            [CROWDS, &name, ""],
            table.get(SURVIVOR).is_none(),
            "there is only one hero. Remove \"survivor\".",
        )?;
    }
    for (name, table) in models.loot.iter() {
        table.iter().try_for_each(|(kind, _)| {
            files.check_name([LOOT, &name, ""], &kind, &models.items, "item")
        })?;
    }
    Ok(())
}

fn check_marks(models: &Models, files: &Files) -> Checked {
    let terrain = models.terrain.iter().map(|(name, ground)| (TERRAIN, name, ground.mark));
    let creatures =
        models.creatures.iter().map(|(name, creature)| (CREATURES, name, creature.mark));
    let items = models.items.iter().map(|(name, thing)| (ITEMS, name, thing.mark));
    let mut taken = BTreeMap::new();
    for (file, name, mark) in terrain.chain(creatures).chain(items) {
        if let Some(other) = mark.and_then(|mark| taken.insert(mark, name)) {
            files.check(
                [file, &name, "mark"],
                false,
                &format!("{other:?} has the same. Choose another."),
            )?;
        }
    }
    Ok(())
}
