use bevy::prelude::*;
use troupe_modules::ModuleHandle;

/// In a small window panels shrink, so that the game keeps most of it.
const LARGEST_SHARE: f32 = 0.4;

/// An edge of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the four edges")]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

/// A strip along one edge of the screen. Slots at the sides take the full height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// Its edge.
    pub side: Side,
    /// Its width or height in logical pixels. It gets at most 40% of the room that is left.
    pub size: f32,
}

impl Slot {
    /// A column at the left.
    pub fn left(width: f32) -> Self {
        Self { side: Side::Left, size: width }
    }

    /// A column at the right.
    pub fn right(width: f32) -> Self {
        Self { side: Side::Right, size: width }
    }

    /// A row at the top.
    pub fn top(height: f32) -> Self {
        Self { side: Side::Top, size: height }
    }

    /// A row at the bottom.
    pub fn bottom(height: f32) -> Self {
        Self { side: Side::Bottom, size: height }
    }

    fn cut_from(self, room: &mut Rect) -> Rect {
        let cut = |length: f32| self.size.min(length * LARGEST_SHARE).max(0.0).floor();
        let mut area = *room;
        match self.side {
            Side::Left => room.min.x += cut(room.width()),
            Side::Right => room.max.x -= cut(room.width()),
            Side::Top => room.min.y += cut(room.height()),
            Side::Bottom => room.max.y -= cut(room.height()),
        }
        match self.side {
            Side::Left => area.max.x = room.min.x,
            Side::Right => area.min.x = room.max.x,
            Side::Top => area.max.y = room.min.y,
            Side::Bottom => area.min.y = room.max.y,
        }
        area
    }
}

/// From the game's own coordinates to logical pixels, for a game that does not draw through a camera.
/// Keep it up to date, and tools can draw over the game and pick from it.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Stage(pub bevy::math::Affine2);

struct Reservation {
    name: &'static str,
    slot: Slot,
    module: Option<ModuleHandle>,
    area: Option<Rect>,
}

/// How the window is divided in this frame, in logical pixels from its top left corner.
#[derive(Resource)]
pub struct Screen {
    /// The window's size. With no window it is 1280 by 720, until you set it.
    pub size: Vec2,
    /// Physical pixels to a logical one.
    pub scale: f32,
    /// Where the pointer is, whatever it is over.
    pub cursor: Option<Vec2>,
    /// Whether it is over the room, and over no UI.
    pub is_pointer_free: bool,
    room: Rect,
    reservations: Vec<Reservation>,
}

impl Default for Screen {
    fn default() -> Self {
        let size = Vec2::new(1280.0, 720.0);
        Self {
            size,
            scale: 1.0,
            cursor: None,
            is_pointer_free: false,
            room: Rect::from_corners(Vec2::ZERO, size),
            reservations: Vec::new(),
        }
    }
}

impl Screen {
    /// What the slots leave for the game.
    pub fn room(&self) -> Rect {
        self.room
    }

    /// Where a slot is, or `None` while its module is off.
    pub fn area(&self, name: &str) -> Option<Rect> {
        self.reservations.iter().find(|reservation| reservation.name == name)?.area
    }

    /// Reserves a slot from the next frame on, or changes the one of that name. Of two slots at one
    /// edge, the one whose name sorts first is outermost.
    pub fn reserve(&mut self, name: &'static str, slot: Slot) {
        let old = self.reservations.iter().find(|reservation| reservation.name == name);
        self.reserve_for(name, slot, old.and_then(|old| old.module.clone()));
    }

    /// Gives a slot's room back.
    pub fn release(&mut self, name: &str) {
        self.reservations.retain(|reservation| reservation.name != name);
    }

    pub(crate) fn reserve_for(
        &mut self,
        name: &'static str,
        slot: Slot,
        module: Option<ModuleHandle>,
    ) {
        let area = self.area(name);
        self.release(name);
        self.reservations.push(Reservation { name, slot, module, area });
        self.reservations.sort_by_key(|reservation| (reservation.slot.side, reservation.name));
    }
}

pub(crate) fn lay_out(screen: ResMut<Screen>) {
    let screen = screen.into_inner();
    screen.room = Rect::from_corners(Vec2::ZERO, screen.size);
    for reservation in &mut screen.reservations {
        let is_shown = reservation.module.as_ref().is_none_or(ModuleHandle::is_showing);
        reservation.area = is_shown.then(|| reservation.slot.cut_from(&mut screen.room));
    }
}
