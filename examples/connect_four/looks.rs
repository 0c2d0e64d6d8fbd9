use bevy_troupe::prelude::{egui::*, *};

use super::game::{COLUMNS, ConnectFour, Drop, ROWS};

const FRAME: Color32 = Color32::from_rgb(38, 78, 168);
const HOLE: Color32 = Color32::from_rgb(12, 16, 30);
const DISCS: [Color32; 2] = [Color32::from_rgb(232, 76, 70), Color32::from_rgb(248, 204, 72)];
const SECONDS_TO_FALL: f32 = 0.3;

impl Looks for ConnectFour {
    fn show(ui: &mut Ui, game: &Self, moves: &[Drop]) -> Option<Drop> {
        let (room, cells) = (ui.max_rect(), vec2(COLUMNS as f32, ROWS as f32));
        let side = (room.size() / (cells + vec2(0.6, 1.6))).min_elem().max(8.0);
        let board = Rect::from_center_size(room.center() + vec2(0.0, side / 2.0), cells * side);
        let middle = |column: i32, row: f32| {
            board.left_bottom() + vec2(column as f32 + 0.5, -row - 0.5) * side
        };
        let draw_disc = |painter: &Painter, at: Pos2, seat: Seat| {
            let color = DISCS[usize::from(seat.0)];
            painter.circle_filled(at, side * 0.41, color);
            painter.circle_stroke(at, side * 0.29, (side * 0.03, color.lerp_to_gamma(HOLE, 0.22)));
        };
        ui.painter().rect_filled(board.expand(side * 0.1), side * 0.2, FRAME);

        let mut clicked = None;
        for column in 0..COLUMNS {
            let lane = Rect::from_two_pos(middle(column, 0.0), middle(column, ROWS as f32))
                .expand(side / 2.0);
            let response = ui.interact(lane, ui.id().with(column), Sense::click());
            clicked = clicked.or(response.clicked().then_some(Drop(column)));
            if response.hovered() && moves.contains(&Drop(column)) {
                draw_disc(
                    ui.painter(),
                    middle(column, ROWS as f32 + 0.1),
                    Seat(game.is_due(Seat(1)).into()),
                );
            }
            for row in (0..ROWS).rev() {
                let (rest, disc) = (middle(column, row as f32), game.at(column, row));
                ui.painter().circle_filled(rest, side * 0.42, HOLE);
                let fallen = ui.ctx().animate_bool_with_time(
                    ui.id().with((column, row)),
                    disc.is_some(),
                    SECONDS_TO_FALL,
                );
                if let Some(seat) = disc {
                    draw_disc(
                        ui.painter(),
                        middle(column, ROWS as f32).lerp(rest, fallen * fallen),
                        seat,
                    );
                }
                if game.is_in_winning_line(column, row) {
                    ui.painter().circle_stroke(rest, side * 0.41, (side * 0.06, Color32::WHITE));
                }
            }
        }
        clicked
    }
}
