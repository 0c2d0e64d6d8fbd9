//! Using items, and what equipment does to other modules' actions.

use bevy::prelude::*;
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    clock::TURN,
    creatures::{Health, Kind},
    eyes::Squint,
    infection::Infection,
    loot::{LootRefusal, held},
    melee::Wound,
    models::{Does, Models},
    needs::{FULL, LOW, Needs},
    news::{News, What},
    pack::{Item, Pack},
    shock::Resist,
};

pub fn plugin(app: &mut App) {
    app.add_rule("use", can_use, use_up).add_modifier(soften).add_modifier(insulate);
}

/// Eats, applies or loads the item at that place in the pack, or takes it into use or out of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Use(pub usize);

/// The place of a gun that takes this ammunition and has room for it, the one in use first.
fn gun_for(ammo: Symbol, pack: &Pack, models: &Models) -> Option<usize> {
    let takes_it =
        |gun: Item| matches!(gun.does(models), Does::Shoot { ammo: own, .. } if own == ammo);
    let guns = (0..pack.len()).filter(|&place| {
        takes_it(pack[place]) && pack[place].charges < models.items[&pack[place].kind].charges
    });
    guns.min_by_key(|&place| !pack[place].is_in_use)
}

fn can_use(
    act: Act<Use>,
    (models, progress): (Res<Models>, Res<Progress>),
    users: Query<(&Pack, &Kind, &Health, &Needs, Has<Infection>)>,
) -> Result<(), Refusal> {
    let (pack, kind, health, needs, is_infected) = users.get(act.actor()?)?;
    let item = held(pack, act.0)?;
    let why_not = match item.does(&models) {
        Does::Feed(_) if needs.food(progress.ticks) > FULL - LOW => "You are full.",
        Does::Heal(_) if health.0 >= kind.of(&models).health.into() => "You are not hurt.",
        Does::Cure if !is_infected => "You are not infected.",
        Does::Load if gun_for(item.kind, pack, &models).is_none() => "No gun of yours needs these.",
        Does::Barricade => "Planks are for barricading a door or a window.",
        Does::Explode { .. } => "A bomb is for throwing.",
        _ => return Ok(()),
    };
    Err(LootRefusal::Pointless(why_not).into())
}

fn use_up(
    act: Act<Use>,
    (models, progress): (Res<Models>, Res<Progress>),
    mut users: Query<(&mut Pack, &Kind, &Position, &mut Health, &mut Needs)>,
    mut news: MessageWriter<News>,
    mut commands: Commands,
) -> Result {
    let (mut pack, &by, &at, mut health, mut needs) = users.get_mut(act.actor()?)?;
    let (item, now) = (pack[act.0], progress.ticks);
    let verb = match item.does(&models) {
        Does::Feed(turns) => {
            needs.fed_until = now + (needs.food(now) + u64::from(turns) * TURN).min(FULL);
            "eat"
        }
        Does::Heal(more) => {
            health.0 = (health.0 + u32::from(more)).min(by.of(&models).health.into());
            "use"
        }
        Does::Cure => {
            commands.entity(act.actor()?).remove::<Infection>();
            "swallow"
        }
        Does::Load => {
            let gun = gun_for(item.kind, &pack, &models).ok_or(LootRefusal::NotHere)?;
            pack[gun].charges = models.items[&pack[gun].kind].charges;
            "load"
        }
        equipment => {
            pack.rival(&models, equipment)
                .into_iter()
                .for_each(|place| pack[place].is_in_use = false);
            pack[act.0].is_in_use = !item.is_in_use;
            act.then(Squint);
            if item.is_in_use { "stow" } else { "equip" }
        }
    };
    if !item.does(&models).is_equipment() {
        pack.remove(act.0);
    }
    news.write(News::at(at, What::Handled { by, verb, item: item.kind }));
    Ok(())
}

/// Changes the melee module's wounds, and that module knows nothing of it.
fn soften(mut wound: ActMut<Wound>, ids: Res<Ids>, models: Res<Models>, packs: Query<&Pack>) {
    let pack = ids.entity(wound.target).and_then(|target| packs.get(target).ok());
    let armour = pack.and_then(|pack| {
        pack.in_use(&models, |does| if let Does::Protect(less) = does { Some(less) } else { None })
    });
    if let (Some(_), Some((_, less))) = (wound.cause.kind(), armour) {
        wound.damage = wound.damage.saturating_sub(less.into()).max(1);
    }
}

fn insulate(mut resist: ActMut<Resist>, models: Res<Models>, packs: Query<&Pack>) {
    let pack = resist.actor().and_then(|actor| packs.get(actor).ok());
    if pack.is_some_and(|pack| pack.rival(&models, Does::Insulate).is_some()) {
        resist.0 = 0;
    }
}
