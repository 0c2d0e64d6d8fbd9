use std::sync::Arc;

#[cfg(feature = "draw")]
use troupe_screen::egui;

/// Square pictures for cells, in rows from the top left. Each is tinted by its colour, so draw it in
/// white and greys, or give it the colour white.
#[derive(Clone, Debug)]
pub struct TileSheet {
    rgba: Arc<[u8]>,
    width: usize,
    side: usize,
}

impl PartialEq for TileSheet {
    fn eq(&self, other: &Self) -> bool {
        // A clone shares its pixels, and so is compared at once.
        (self.width, self.side) == (other.width, other.side)
            && (Arc::ptr_eq(&self.rgba, &other.rgba) || self.rgba == other.rgba)
    }
}

impl TileSheet {
    /// From four bytes for each pixel, the sheet's width, and a tile's side.
    pub fn new(rgba: impl Into<Arc<[u8]>>, width: u32, side: u32) -> Self {
        Self { rgba: rgba.into(), width: width as usize, side: side.max(1) as usize }
    }

    /// From a PNG file's bytes.
    #[cfg(feature = "draw")]
    pub fn from_png(bytes: &[u8], side: u32) -> Result<Self, String> {
        use bevy::image::{CompressedImageFormats, Image, ImageFormat, ImageSampler, ImageType};
        let (format, none) = (ImageType::Format(ImageFormat::Png), CompressedImageFormats::NONE);
        let image = Image::from_buffer(
            bytes,
            format,
            none,
            true,
            ImageSampler::Default,
            Default::default(),
        );
        let image = image
            .map_err(|error| error.to_string())?
            .try_into_dynamic()
            .map_err(|error| error.to_string())?;
        Ok(Self::new(image.to_rgba8().into_raw(), image.width(), side))
    }

    /// The whole rows of pixels as a texture of egui's, with a tile's side.
    #[cfg(feature = "draw")]
    pub(crate) fn for_icons(&self, egui: &egui::Context) -> Option<(egui::TextureHandle, usize)> {
        let height = self.rgba.len().checked_div(4 * self.width)?;
        let pixels = &self.rgba[..4 * self.width * height];
        let image = egui::ColorImage::from_rgba_unmultiplied([self.width, height], pixels);
        // egui takes a larger one for a bug. The icons are then characters.
        let fits = self.width.max(height) <= egui.input(|input| input.max_texture_side);
        (fits && height > 0)
            .then(|| (egui.load_texture("tiles", image, egui::TextureOptions::NEAREST), self.side))
    }

    /// One tile's pixels at another size, with no smoothing, if the sheet has that tile.
    #[cfg(feature = "draw")]
    pub(crate) fn tile(&self, index: u16, size: u32) -> Option<Vec<u8>> {
        let (index, size, columns) = (usize::from(index), size as usize, self.width / self.side);
        let (left, top) = (index.checked_rem(columns)? * self.side, index / columns * self.side);
        let scaled = |part: usize| (2 * part + 1) * self.side / (2 * size);
        let pixel = |place: usize| {
            self.rgba
                .as_chunks::<4>()
                .0
                .get((top + scaled(place / size)) * self.width + left + scaled(place % size))
        };
        Some(
            (0..size * size)
                .map(|place| pixel(place).copied())
                .collect::<Option<Vec<_>>>()?
                .into_flattened(),
        )
    }
}
