mod files;
mod paths;
mod sight;

use crate::common::*;

/// A 20 by 14 grid with walls, and mud that costs up to 100, in any proportion.
fn random_grid() -> impl Strategy<Value = Grid> {
    (0..45_u8, vec((0..100_u8, 0..8_usize), 280)).prop_map(|(walls, cells)| {
        let mut grid = Grid::new(IVec2::new(20, 14), Terrain::floor("floor")).unwrap();
        for (cell, (roll, mud)) in grid.cells().zip(cells) {
            let mud = Terrain::floor("mud").costing([1, 1, 1, 1, 1, 2, 7, 100][mud]);
            grid.set(cell, &if roll < walls { Terrain::wall("wall") } else { mud }).unwrap();
        }
        grid
    })
}

fn random_cell() -> impl Strategy<Value = IVec2> {
    (0..20, 0..14).prop_map(IVec2::from)
}

#[test]
fn sizes_cells_and_stored_grids_are_checked() {
    use bevy_troupe::grid::GridError;
    let floor = Terrain::floor("floor");
    assert_eq!(Grid::new(IVec2::new(0, 9000), floor.clone()), Err(GridError::Size(0, 9000)));
    let mut grid = Grid::new(IVec2::splat(2), floor.clone()).unwrap();
    assert_eq!(grid.set(IVec2::new(2, 0), &floor), Err(GridError::Outside(IVec2::new(2, 0))));
    grid.fill(IRect::new(1, -5, 9, 9), &Terrain::wall("wall")).unwrap();
    grid.fill(IRect::new(5, 0, 9, 1), &floor).unwrap();
    assert_eq!(
        grid.cells().map(|cell| grid.is_walkable(cell)).collect::<Vec<_>>(),
        [true, false, true, false]
    );

    let stored = ron::to_string(&grid).unwrap();
    assert_eq!(ron::from_str::<Grid>(&stored).unwrap(), grid);
    assert!(ron::from_str::<Grid>(&stored.replace("[0,1,0,1]", "[0,1,0,2]")).is_err());
    let full =
        (0..=255).try_for_each(|cost| grid.set(IVec2::ZERO, &Terrain::floor("mud").costing(cost)));
    assert_eq!(full, Err(GridError::TooManyTerrains));
}
