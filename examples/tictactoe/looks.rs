use bevy_troupe::prelude::{egui::*, *};

use super::game::{Cell, Options, Piece, Place, SIZES, TicTacToe};

const TILE: Color32 = Color32::from_rgb(30, 34, 46);
const WON: Color32 = Color32::from_rgb(84, 74, 40);

impl Looks for TicTacToe {
    fn show(ui: &mut Ui, game: &Self, moves: &[Place]) -> Option<Place> {
        let room = ui.max_rect();
        let side = (room.size().min_elem() - 60.0).max(60.0) / game.size() as f32;
        let corner = room.center() - Vec2::splat(side * game.size() as f32 / 2.0);
        let mut clicked = None;
        for (x, y) in (0..game.size()).flat_map(|y| (0..game.size()).map(move |x| (x, y))) {
            let play @ Place(piece, cell) = Place(game.piece_to_move(), Cell::At(x, y));
            let tile =
                Rect::from_min_size(corner + vec2(x as f32, y as f32) * side, Vec2::splat(side))
                    .shrink(side * 0.03);
            let response = ui.interact(tile, ui.id().with((x, y)), Sense::click());
            ui.painter().rect_filled(
                tile,
                side * 0.08,
                if game.is_in_winning_line(cell) { WON } else { TILE },
            );
            match game.at(cell) {
                Some(piece) => draw_piece(ui.painter(), tile, piece, 1.0),
                None if response.hovered() && moves.contains(&play) => {
                    draw_piece(ui.painter(), tile, piece, 0.2)
                }
                None => {}
            }
            clicked = clicked.or(response.clicked().then_some(play));
        }
        clicked
    }

    fn edit(ui: &mut Ui, options: &mut Options) {
        ui.horizontal(|ui| {
            ui.label("Player 1 begins, with");
            ui.selectable_value(&mut options.first, Piece::X, "X");
            ui.selectable_value(&mut options.first, Piece::O, "O");
        });
        ui.add(Slider::new(&mut options.size, SIZES).text("cells a side"));
        ui.add(Slider::new(&mut options.line, 3..=options.size).text("in a row to win"));
    }
}

fn draw_piece(painter: &Painter, tile: Rect, piece: Piece, strength: f32) {
    let (reach, width) = (tile.width() * 0.25, tile.width() * 0.085);
    if piece == Piece::O {
        painter.circle_stroke(
            tile.center(),
            reach,
            (width, Color32::from_rgb(255, 170, 90).gamma_multiply(strength)),
        );
        return;
    }
    let color = TILE.lerp_to_gamma(Color32::from_rgb(100, 200, 255), strength);
    for arm in [vec2(reach, reach), vec2(reach, -reach)] {
        let ends = [tile.center() - arm, tile.center() + arm];
        painter.line_segment(ends, (width, color));
        ends.into_iter().for_each(|end| _ = painter.circle_filled(end, width / 2.0, color));
    }
}
