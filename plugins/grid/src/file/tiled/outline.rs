//! The cells that a Tiled object covers.

use ::tiled::ObjectShape;
use bevy_math::{IRect, IVec2, Rect, Vec2};

use crate::{Grid, cells_in};

/// The corners of a shape, from the top left of its box or from its first point.
pub(super) fn corners(shape: &ObjectShape, size: Vec2) -> Vec<Vec2> {
    // A regular octagon, in a box from 0 to 1.
    const ROUND: [f32; 8] = [0.29, 0.71, 1.0, 1.0, 0.71, 0.29, 0.0, 0.0];
    match shape {
        ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => {
            points.iter().map(|&point| point.into()).collect()
        }
        ObjectShape::Ellipse { .. } => {
            (0..8).map(|corner| Vec2::new(ROUND[corner], ROUND[(corner + 6) % 8]) * size).collect()
        }
        _ => [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * size).into(),
    }
}

/// The cells whose middles are inside a closed shape. Of a line, or of a shape that is thinner than
/// a cell, those that its edges pass through. `corners` are in cells.
pub(super) fn covered(corners: &[Vec2], is_line: bool, grid: &Grid) -> Vec<IVec2> {
    let bounds = corners.iter().fold(Rect::EMPTY, |bounds, &corner| bounds.union_point(corner));
    let closing = corners.last().zip(corners.first()).filter(|_| !is_line);
    let edges = || corners.iter().zip(corners.iter().skip(1)).chain(closing);
    if is_line || bounds.size().min_element() < 1.0 {
        let along = |(&from, &to): (&Vec2, &Vec2)| {
            let samples = (4.0 * from.distance(to)).clamp(1.0, 8.0 * Grid::LARGEST as f32) as u32;
            let point = move |sample| from.lerp(to, (sample as f32 + 0.5) / samples as f32);
            // An edge that lies on the line between two cells belongs to the one inside.
            (0..samples).map(move |sample| {
                point(sample).move_towards(bounds.center(), 0.01).floor().as_ivec2()
            })
        };
        return edges().flat_map(along).filter(|&cell| grid.index(cell).is_some()).collect();
    }
    let is_inside = |cell: &IVec2| {
        let middle = cell.as_vec2() + 0.5;
        let crosses = |&(from, to): &(&Vec2, &Vec2)| {
            (from.y > middle.y) != (to.y > middle.y)
                && middle.x < from.x + (to.x - from.x) * (middle.y - from.y) / (to.y - from.y)
        };
        edges().filter(crosses).count() % 2 == 1
    };
    let area = IRect {
        min: bounds.min.as_ivec2().max(IVec2::ZERO),
        max: bounds.max.as_ivec2().min(grid.size() - 1),
    };
    cells_in(area).filter(is_inside).collect()
}
