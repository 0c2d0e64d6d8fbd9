//! Map files as Bevy assets.

use std::{collections::BTreeMap, io, path::PathBuf};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    prelude::*,
    tasks::futures_lite::AsyncReadExt,
};
use troupe_grid::{Legend, MapError, MapFile};

/// A map that the asset server has loaded. It is loaded again when one of its tilesets changes.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct MapAsset(pub MapFile);

/// Lets the asset server load a [`MapAsset`] from a file of any kind that [`MapFile::read`] takes.
/// Add it after Bevy's `AssetPlugin`.
#[derive(TypePath, Clone, Default)]
pub struct MapAssetPlugin(pub Legend);

impl Plugin for MapAssetPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<MapAsset>().register_asset_loader(self.clone());
    }
}

impl AssetLoader for MapAssetPlugin {
    type Asset = MapAsset;
    type Settings = ();
    type Error = MapError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<MapAsset, MapError> {
        let (own, mut bytes) = (context.path().clone_owned(), Vec::new());
        let read = reader.take(MapFile::LARGEST_FILE + 1).read_to_end(&mut bytes).await;
        let mut files = BTreeMap::from([(
            own.path().to_owned(),
            read.map(|_| bytes).map_err(|error| error.to_string()),
        )]);
        // The parser cannot wait for a file, so it starts again once it has each that it misses.
        loop {
            let mut missing: Option<PathBuf> = None;
            let map = MapFile::read_with(own.path(), &self.0, |path| {
                missing = (!files.contains_key(path)).then(|| path.to_owned());
                files.get(path).ok_or(io::ErrorKind::NotFound)?.clone().map_err(io::Error::other)
            });
            let Some(path) = missing else { return map.map(MapAsset) };
            let root = AssetPath::default().with_source(own.source().clone_owned());
            let bytes = context.read_asset_bytes(root.resolve(&AssetPath::from_path(&path))).await;
            files.insert(path, bytes.map_err(|error| error.to_string()));
        }
    }

    fn extensions(&self) -> &[&str] {
        &["map", "tmx", "xp"]
    }
}
