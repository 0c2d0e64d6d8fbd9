use bevy::prelude::*;

/// What a module can be made of: a plugin, a `fn(&mut App)`, a plugin group, or a tuple of those.
pub trait ModuleContents<Marker> {
    /// Adds it to the app.
    fn add_to(self, app: &mut App);
}

impl<P: Plugin> ModuleContents<fn(P)> for P {
    fn add_to(self, app: &mut App) {
        // All closures in one function have one name, so Bevy would take the second for a duplicate.
        if self.name().ends_with("{{closure}}") {
            self.build(app);
        } else {
            app.add_plugins(self);
        }
    }
}

impl<G: PluginGroup> ModuleContents<fn() -> G> for G {
    fn add_to(self, app: &mut App) {
        app.add_plugins(self);
    }
}

macro_rules! impl_for_tuples {
    () => {};
    ($first:ident $first_marker:ident $($part:ident $marker:ident)*) => {
        impl<$first_marker, $first: ModuleContents<$first_marker>, $($marker, $part: ModuleContents<$marker>),*>
            ModuleContents<($first_marker, $($marker),*)> for ($first, $($part),*)
        {
            #[expect(non_snake_case, reason = "the type parameters serve as variables")]
            fn add_to(self, app: &mut App) {
                let ($first, $($part),*) = self;
                $first.add_to(app);
                $($part.add_to(app);)*
            }
        }
        impl_for_tuples!($($part $marker)*);
    };
}

impl_for_tuples!(A MA B MB C MC D MD E ME F MF G MG H MH I MI J MJ K MK L ML);
