use bevy_troupe::prelude::{egui::*, *};

use super::{
    game::{Card, CrazyEights, EIGHT, Move, Options, SUITS, Suit, View},
    words::{name_of, rank_of},
};

const FELT: Color32 = Color32::from_rgb(22, 74, 54);
const PAPER: Color32 = Color32::from_rgb(246, 243, 234);
const BACK: Color32 = Color32::from_rgb(52, 72, 150);
const GOLD: Color32 = Color32::from_rgb(250, 206, 110);

fn pip(suit: Suit) -> (char, Color32) {
    let (black, red) = (Color32::from_rgb(28, 30, 40), Color32::from_rgb(204, 40, 48));
    [('♣', black), ('♦', red), ('♠', black), ('♥', red)][suit as usize]
}

/// With no card it shows the back.
fn draw_card(painter: &Painter, area: Rect, card: Option<Card>, is_lit: bool) {
    let unit = area.width() / 10.0;
    let edge =
        if is_lit { Stroke::new(3.0, GOLD) } else { Stroke::new(1.0, Color32::from_gray(70)) };
    painter.rect(area, unit, PAPER, edge, StrokeKind::Outside);
    let Some(card) = card else {
        painter.rect_filled(area.shrink(unit * 0.6), unit * 0.6, BACK);
        painter.text(
            area.center(),
            Align2::CENTER_CENTER,
            '8',
            FontId::monospace(5.0 * unit),
            PAPER.gamma_multiply(0.5),
        );
        return;
    };
    let ((pip, ink), font) = (pip(card.1), |size: f32| FontId::monospace(size * unit));
    painter.text(
        area.min + vec2(2.0, 2.0) * unit,
        Align2::CENTER_CENTER,
        rank_of(card),
        font(2.6),
        ink,
    );
    painter.text(area.min + vec2(2.0, 4.4) * unit, Align2::CENTER_CENTER, pip, font(2.8), ink);
    painter.text(area.center() + vec2(1.0, 2.0) * unit, Align2::CENTER_CENTER, pip, font(8.0), ink);
}

/// The places of some cards side by side, which overlap as much as they must.
fn fan(count: u8, middle: Pos2, width: f32, card: Vec2) -> impl Iterator<Item = Rect> {
    let gaps = f32::from(count.max(2) - 1);
    let step = ((width - card.x) / gaps).min(card.x * 1.08);
    (0..count).map(move |place| {
        Rect::from_center_size(
            middle + vec2((f32::from(place) - f32::from(count - 1) / 2.0) * step, 0.0),
            card,
        )
    })
}

impl Looks for CrazyEights {
    fn show(ui: &mut Ui, view: &View, moves: &[Move]) -> Option<Move> {
        let (room, painter) = (ui.max_rect(), ui.painter().clone());
        let (card, at) =
            (vec2(0.135, 0.19) * room.height(), |x: f32, y: f32| room.lerp_inside([x, y]));
        let label = |place, text: String, color| {
            painter.text(place, Align2::CENTER_CENTER, text, FontId::monospace(16.0), color)
        };
        let name = |seat: u8, place| {
            let text =
                format!("{}: {}", Self::name(view, Seat(seat)), view.hand_sizes[usize::from(seat)]);
            label(place, text, if seat == view.table.due { GOLD } else { PAPER });
        };
        painter.rect_filled(room, 18, FELT);

        let first = view.seat.map_or(0, |seat| seat.0 + 1);
        let others = view.table.seats - u8::from(view.seat.is_some());
        for (place, seat) in
            (0..others).map(|place| (f32::from(place), (first + place) % view.table.seats))
        {
            let (x, width) = (
                (place + 0.5) / f32::from(others),
                (0.85 * room.width() / f32::from(others)).min(3.0 * card.x),
            );
            name(seat, at(x, 0.05));
            fan(view.hand_sizes[usize::from(seat)], at(x, 0.16), width, card * 0.7)
                .for_each(|area| draw_card(&painter, area, None, false));
        }

        let [stock, pile] = [-0.7, 0.7]
            .map(|side| Rect::from_center_size(at(0.5, 0.41) + vec2(side * card.x, 0.0), card));
        let take = if view.stock_size == 0 { Move::Pass } else { Move::Draw };
        if view.stock_size > 0 {
            draw_card(&painter, stock, None, moves.contains(&take));
        } else {
            painter.rect_stroke(
                stock,
                8,
                (2.0, if moves.contains(&take) { GOLD } else { Color32::GRAY }),
                StrokeKind::Inside,
            );
            label(stock.center(), "Pass".to_owned(), PAPER);
        }
        draw_card(&painter, pile, Some(view.table.top), false);
        label(stock.center_bottom() + vec2(0.0, 18.0), format!("{} left", view.stock_size), PAPER);
        label(
            pile.center_bottom() + vec2(0.0, 18.0),
            name_of(view.table.suit),
            if view.table.top.0 == EIGHT { GOLD } else { PAPER },
        );
        let mut chosen =
            ui.interact(stock, ui.id().with("stock"), Sense::click()).clicked().then_some(take);

        name(view.seat?.0, at(0.5, 0.96));
        let is_playable =
            |card| moves.iter().any(|play| matches!(play, Move::Lay(other, _) if *other == card));
        let mut eight =
            ui.data(|data| data.get_temp::<Card>(ui.id())).filter(|&eight| is_playable(eight));
        for (held, area) in
            view.hand.iter().zip(fan(view.hand.count(), at(0.5, 0.82), room.width() * 0.92, card))
        {
            let area =
                area.translate(vec2(0.0, if is_playable(held) { -0.12 * card.y } else { 0.0 }));
            draw_card(&painter, area, Some(held), is_playable(held));
            if ui.interact(area, ui.id().with(held), Sense::click()).clicked() {
                eight = Some(held).filter(|held| held.0 == EIGHT && is_playable(*held));
                chosen = eight.is_none().then_some(Move::Lay(held, None));
            }
        }
        for (suit, area) in SUITS
            .into_iter()
            .zip(fan(4, at(0.5, 0.63), room.width(), Vec2::splat(card.x * 0.6)))
            .filter(|_| eight.is_some())
        {
            painter.rect(area, 8, PAPER, (3.0, GOLD), StrokeKind::Inside);
            painter.text(
                area.center(),
                Align2::CENTER_CENTER,
                pip(suit).0,
                FontId::monospace(area.width() * 0.8),
                pip(suit).1,
            );
            if ui.interact(area, ui.id().with(suit), Sense::click()).clicked() {
                chosen = eight.map(|eight| Move::Lay(eight, Some(suit)));
            }
        }
        ui.data_mut(|data| match eight {
            Some(eight) => _ = data.insert_temp(ui.id(), eight),
            None => data.remove::<Card>(ui.id()),
        });
        chosen
    }

    fn edit(ui: &mut Ui, options: &mut Options) {
        ui.horizontal(|ui| {
            ui.label("Cards each");
            ui.selectable_value(&mut options.hand, None, "usual");
            [3, 5, 7, 10].into_iter().for_each(|size| {
                _ = ui.selectable_value(&mut options.hand, Some(size), size.to_string())
            });
        });
    }
}
