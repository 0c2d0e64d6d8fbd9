use std::collections::HashSet;

use bevy_troupe::grid::{in_range, line_of_sight};

use super::*;

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn sight_is_symmetric_between_open_cells(grid in random_grid(), from in random_cell(), range in 0..25_u32) {
        let view = FieldOfView::new(&grid, from, range);
        for to in grid.cells().filter(|&to| grid.is_transparent(from) && grid.is_transparent(to)) {
            prop_assert_eq!(view.contains(to), FieldOfView::new(&grid, to, range).contains(from), "{}", to);
        }
    }

    #[test]
    fn a_line_of_sight_agrees_with_the_field_of_view(grid in random_grid(), from in random_cell()) {
        let view = FieldOfView::new(&grid, from, 99);
        for to in grid.cells().filter(|&to| grid.is_transparent(to)) {
            prop_assert_eq!(line_of_sight(&grid, from, to), view.contains(to), "{}", to);
        }
    }

    #[test]
    fn sight_equals_the_reference_implementation(grid in random_grid(), from in random_cell(), range in 0..25_u32) {
        let cell = |(x, y): (isize, isize)| IVec2::new(x as i32, y as i32);
        let mut expected = HashSet::new();
        symmetric_shadowcasting::compute_fov(
            (from.x as isize, from.y as isize),
            &mut |at| !grid.is_transparent(cell(at)),
            &mut |at| _ = expected.insert(cell(at)),
        );
        expected.retain(|&seen| grid.index(seen).is_some() && in_range(seen - from, range));
        prop_assert_eq!(FieldOfView::new(&grid, from, range).cells().collect::<HashSet<_>>(), expected);
    }
}

#[test]
fn extreme_ranges_and_origins_are_harmless() {
    let grid = Grid::new(IVec2::splat(5), Terrain::floor("floor")).unwrap();
    assert_eq!(FieldOfView::new(&grid, IVec2::ZERO, u32::MAX).cells().count(), 25);
    assert_eq!(FieldOfView::new(&grid, IVec2::MAX, 3).cells().count(), 0);
    assert!(!FieldOfView::new(&grid, IVec2::ONE, 3).contains(IVec2::MIN));
}
