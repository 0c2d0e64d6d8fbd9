//! Random switches, pauses, ends and failures against a simple model.

use ModuleState::Failed;

use super::*;

const COUNT: usize = 6;
const NAMES: [&str; COUNT] = ["m0", "m1", "m2", "m3", "m4", "m5"];

/// Modules need only lower ones, and the last is an alternative to the one before it.
#[derive(Clone, Debug)]
struct Model {
    needs: Vec<Vec<usize>>,
    fallbacks: Vec<Option<usize>>,
    wanted: [ModuleState; COUNT],
}

impl Model {
    fn state(&self, module: usize) -> ModuleState {
        let has_needs = self.needs[module].iter().all(|&need| self.state(need).is_showing());
        if self.wanted[module].is_showing() && !has_needs { Off } else { self.wanted[module] }
    }

    fn switch(&mut self, module: usize, state: ModuleState) {
        self.wanted[module] = state;
        if state.is_showing() {
            for need in self.needs[module].clone() {
                self.switch(
                    need,
                    if self.wanted[need].is_showing() { self.wanted[need] } else { On },
                );
            }
            if module >= COUNT - 2 && self.wanted[2 * COUNT - 3 - module].is_showing() {
                self.wanted[2 * COUNT - 3 - module] = Off;
            }
        }
    }

    fn involves_failure(&self, module: usize) -> bool {
        self.wanted[module] == Failed
            || self.needs[module].iter().any(|&need| self.involves_failure(need))
    }

    fn end(&mut self, module: usize, state: ModuleState) {
        self.wanted[module] = state;
        if let Some(fallback) =
            self.fallbacks[module].filter(|&fallback| !self.involves_failure(fallback))
        {
            self.switch(fallback, On);
        }
    }
}

#[derive(Message, Debug)]
struct Tick(u32);

#[derive(Resource, Default)]
struct Probe {
    frame: u32,
    doomed: Option<usize>,
    /// For each module, how many hooks are open: 1 when on, and 2 when paused.
    depths: [u8; COUNT],
    /// The frames whose ticks each module has read in this frame.
    heard: [Vec<u32>; COUNT],
    startups: [u8; COUNT],
}

fn add(app: &mut App, model: &Model, index: usize) {
    let name = NAMES[index];
    let mut module = model.needs[index]
        .iter()
        .fold(Module::new(name).starting(Off), |module, &need| module.needs(NAMES[need]));
    module = model.fallbacks[index]
        .into_iter()
        .fold(module, |module, fallback| module.fallback(NAMES[fallback]));
    module = if index == COUNT - 1 { module.alternative_to(NAMES[index - 1]) } else { module };
    let hook = move |from: u8, to: u8| {
        move |mut probe: ResMut<Probe>| {
            assert_eq!(std::mem::replace(&mut probe.depths[index], to), from)
        }
    };
    let draw = move |mut ticks: MessageReader<Tick>,
                     mut probe: ResMut<Probe>,
                     mut commands: Commands|
          -> Result {
        probe.heard[index].extend(ticks.read().map(|tick| tick.0));
        if probe.doomed == Some(index) {
            commands.spawn(Name::new("leak"));
            return Err("planted".into());
        }
        Ok(())
    };
    app.add_module(module, move |app: &mut App| {
        app.add_systems(
            OnModule::on(name),
            (hook(0, 1), move |mut commands: Commands| {
                _ = commands.spawn((OwnedBy::module(name), Name::new(name)))
            }),
        )
        .add_systems(OnModule::pause(name), hook(1, 2))
        .add_systems(OnModule::resume(name), hook(2, 1))
        .add_systems(OnModule::off(name), hook(1, 0))
        .add_systems(Startup, move |mut probe: ResMut<Probe>| probe.startups[index] += 1)
        .add_systems(Update, draw);
    });
}

fn models() -> impl Strategy<Value = Model> {
    (vec((0..16_usize, proptest::option::of(0..COUNT)), COUNT)).prop_map(|modules| Model {
        needs: (0..COUNT)
            .map(|index| {
                (0..index.min(4)).filter(|need| modules[index].0 >> need & 1 == 1).collect()
            })
            .collect(),
        fallbacks: modules.iter().map(|module| module.1).collect(),
        wanted: [Off; COUNT],
    })
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn needs_hold_hooks_pair_up_nothing_leaks_and_no_backlog_arrives(mut model in models(), frames in vec(vec((0..COUNT, 0..6), 0..3), 1..12)) {
        let mut app = plain_app();
        app.init_resource::<Probe>().add_announcement::<Tick>();
        app.add_systems(PreUpdate, |probe: Res<Probe>, mut ticks: MessageWriter<Tick>| _ = ticks.write(Tick(probe.frame)));
        (0..COUNT).for_each(|index| add(&mut app, &model, index));
        app.world().resource::<bevy_troupe::modules::Findings>().silence();
        start(&mut app);

        let mut has_been_on = [false; COUNT];
        for (frame, requests) in (1..).zip(frames) {
            let mut doomed = None;
            for (index, request) in requests {
                let mut modules = app.world_mut().resource_mut::<Modules>();
                match [On, On, Paused, Off].get(request as usize) {
                    Some(&state) => {
                        modules.switch(NAMES[index], state).unwrap();
                        model.switch(index, state);
                    }
                    None if request == 4 => doomed = Some(index),
                    None => {
                        modules.end(NAMES[index]).unwrap();
                        if model.wanted[index].is_showing() {
                            model.end(index, Off);
                        }
                    }
                }
            }
            let mut probe = app.world_mut().resource_mut::<Probe>();
            (probe.frame, probe.doomed, probe.heard) = (frame, doomed, default());
            app.update();

            let mut names: Vec<_> = app.world_mut().query::<&Name>().iter(app.world()).map(Name::to_string).collect();
            names.sort();
            prop_assert_eq!(names, (0..COUNT).filter(|&index| model.state(index).is_showing()).map(|index| NAMES[index]).collect::<Vec<_>>());
            let (modules, probe) = (app.world().resource::<Modules>(), app.world().resource::<Probe>());
            for (index, module) in modules.iter().enumerate() {
                let state = model.state(index);
                has_been_on[index] |= state.is_showing();
                prop_assert_eq!(module.state(), state);
                prop_assert!(!state.is_showing() || module.needs().all(|need| modules.get(need).unwrap().is_showing()));
                prop_assert_eq!(probe.depths[index], u8::from(state.is_showing()) + u8::from(state == Paused));
                prop_assert_eq!(probe.startups[index], u8::from(has_been_on[index]));
                prop_assert_eq!(&probe.heard[index], &Vec::from_iter(state.is_showing().then_some(frame)));
            }
            if let Some(index) = doomed.filter(|&index| model.state(index).is_showing()) {
                model.end(index, Failed);
            }
        }
    }
}
