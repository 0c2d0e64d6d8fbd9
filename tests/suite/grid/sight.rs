use bevy_troupe::grid::{in_range, line_of_fire};

use super::*;

fn sorted(cells: impl Iterator<Item = IVec2>) -> Vec<[i32; 2]> {
    let mut cells: Vec<_> = cells.map(Into::into).collect();
    cells.sort();
    cells
}

fn reach() -> impl Strategy<Value = Reach> {
    (0..12_u32, any::<bool>()).prop_map(|(root, is_round)| {
        if is_round { Reach::Round(root * root) } else { Reach::Square(root * root) }
    })
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn sight_is_symmetric_between_open_cells(seed: u64, reach in reach()) {
        let mut scene = Scene::new(seed);
        let (from, others) = (scene.edit().cell(), [(); 60].map(|()| scene.cell()));
        let (grid, view) = (&scene.grid, FieldOfView::new(&scene.grid, from, reach));
        for to in others.into_iter().filter(|&to| grid.is_transparent(from) && grid.is_transparent(to)) {
            prop_assert_eq!(view.contains(to), FieldOfView::new(grid, to, reach).contains(from), "{}", to);
        }
    }

    #[test]
    fn a_line_of_fire_agrees_with_the_field_of_view_and_passes_only_open_cells(seed: u64) {
        let mut scene = Scene::new(seed);
        let (from, grid) = (scene.cell(), &scene.grid);
        let view = FieldOfView::new(grid, from, 999);
        for to in grid.cells().filter(|&to| grid.is_transparent(to)) {
            let line = line_of_fire(grid, from, to);
            prop_assert_eq!(line.is_some(), view.contains(to), "{}", to);
            let step = |last: IVec2, cell: IVec2| (last.chebyshev_distance(cell) == 1 && grid.is_transparent(cell)).then_some(cell);
            prop_assert!(line.is_none_or(|mut line| line.try_fold(from, step) == Some(to)));
        }
    }

    #[test]
    fn sight_equals_the_reference_implementation_whatever_is_edited_between(seed: u64, reaches in vec(reach(), 4)) {
        let (mut scene, mut view) = (Scene::new(seed), FieldOfView::default());
        for reach in reaches {
            let (from, grid) = (scene.edit().cell(), &scene.grid);
            let (cell, mut expected) = (|(x, y): (isize, isize)| IVec2::new(x as i32, y as i32), Vec::new());
            symmetric_shadowcasting::compute_fov(
                (from.x as isize, from.y as isize),
                &mut |at| !grid.is_transparent(cell(at)),
                &mut |at| expected.push(cell(at)),
            );
            let mut expected = sorted(expected.into_iter().filter(|&seen| grid.index(seen).is_some() && in_range(seen - from, reach)));
            expected.dedup();
            view.compute(grid, from, reach);
            prop_assert_eq!(&sorted(view.cells()), &expected);
            prop_assert_eq!(sorted(grid.cells().filter(|&cell| view.contains(cell))), expected);
        }
    }
}

#[test]
fn sight_is_exact_across_the_widest_grid() {
    let mut grid = Grid::new(IVec2::new(8192, 40), Terrain::floor("floor")).unwrap();
    (1..30).for_each(|pillar| {
        grid.set(IVec2::new(pillar * 270 + 1, pillar * 7 % 40), &Terrain::wall("wall")).unwrap()
    });
    let from = IVec2::new(0, 3);
    let view = FieldOfView::new(&grid, from, u32::MAX);
    for to in grid.cells().filter(|&to| to.x > 8150 && grid.is_transparent(to)) {
        assert_eq!(view.contains(to), line_of_fire(&grid, from, to).is_some(), "{to}");
    }
}

#[test]
fn extreme_ranges_and_origins_are_harmless() {
    let grid = Grid::new(IVec2::splat(5), Terrain::floor("floor")).unwrap();
    assert_eq!(FieldOfView::new(&grid, IVec2::ZERO, u32::MAX).cells().count(), 25);
    assert_eq!(FieldOfView::new(&grid, IVec2::MAX, 3).cells().count(), 0);
    assert_eq!(FieldOfView::default().cells().count(), 0);
    assert!(!FieldOfView::new(&grid, IVec2::ONE, 3).contains(IVec2::MIN));
}
