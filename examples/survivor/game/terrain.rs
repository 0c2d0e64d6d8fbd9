use bevy_troupe::prelude::*;

pub const GRASS: Terrain = Terrain::floor("grass");
pub const ROAD: Terrain = Terrain::floor("road");
pub const LANE_ACROSS: Terrain = Terrain::floor("lane across");
pub const LANE_DOWN: Terrain = Terrain::floor("lane down");
pub const PAVEMENT: Terrain = Terrain::floor("pavement");
pub const TREE: Terrain = Terrain::wall("tree");
pub const WATER: Terrain = Terrain::wall("water").transparent(true);
pub const CAR: Terrain = Terrain::wall("car").transparent(true);

pub const WALL: Terrain = Terrain::wall("wall");
pub const WINDOW: Terrain = Terrain::wall("window").transparent(true);
pub const FLOOR: Terrain = Terrain::floor("floor");
pub const SHELF: Terrain = Terrain::wall("shelf").transparent(true);
/// Paths lead through it, since walking into it opens it.
pub const CLOSED_DOOR: Terrain = Terrain::floor("closed door").transparent(false).costing(2);
pub const OPEN_DOOR: Terrain = Terrain::floor("open door");
pub const BROKEN_DOOR: Terrain = Terrain::floor("broken door");

pub const STAIRS_DOWN: Terrain = Terrain::floor("stairs down");
pub const STAIRS_UP: Terrain = Terrain::floor("stairs up");
pub const STONE: Terrain = Terrain::wall("stone wall");
pub const DIRT: Terrain = Terrain::floor("dirt");
