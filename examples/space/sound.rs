//! Every sound is a sliding square wave or a burst of noise, computed as it plays.

use std::{num::NonZero, time::Duration};

use bevy::{
    audio::{AddAudioSource, AudioPlugin, ChannelCount, SampleRate, Source},
    prelude::*,
};
use bevy_troupe::prelude::*;

use super::{news::News, ship::Engine};

const RATE: SampleRate = NonZero::new(44_100).unwrap();
const RUMBLE: Tone = Tone { hertz: [900.0, 700.0], secs: 0.2, volume: 0.07, is_noise: true };
/// More at once would only be louder.
const MOST_VOICES: usize = 12;

pub fn plugin(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        app.add_audio_source::<Tone>().add_systems(Update, play_sounds);
    }
}

#[derive(Asset, TypePath, Clone, Copy)]
struct Tone {
    /// At its start, and at its end.
    hertz: [f32; 2],
    secs: f32,
    volume: f32,
    is_noise: bool,
}

fn tone_of(news: &News) -> Option<Tone> {
    let square = |hertz, secs| Tone { hertz, secs, volume: 0.06, is_noise: false };
    Some(match *news {
        News::Shot => square([1400.0, 300.0], 0.14),
        News::Jump => square([200.0, 1800.0], 0.35),
        News::ExtraShip => square([880.0, 1760.0], 0.6),
        News::Headline(_) => square([440.0, 440.0], 0.2),
        News::Burst(radius) => {
            let hertz = 40_000.0 / radius.clamp(8.0, 60.0);
            Tone {
                hertz: [hertz, hertz / 3.0],
                secs: 0.3 + radius.min(60.0) / 80.0,
                volume: 0.16,
                is_noise: true,
            }
        }
        News::Mishap(_) => return None,
    })
}

fn play_sounds(
    mut news: MessageReader<News>,
    engines: Query<&Engine>,
    voices: Query<(), With<AudioPlayer<Tone>>>,
    (demo, status, time): (Res<Demo>, Res<Status>, Res<Time>),
    mut tones: ResMut<Assets<Tone>>,
    mut commands: Commands,
    mut last_rumble: Local<Duration>,
) {
    let mut due: Vec<_> = news.read().filter_map(tone_of).collect();
    let is_burning = *status == Status::Running && engines.iter().any(|engine| engine.is_burning);
    if is_burning && (time.elapsed() - *last_rumble).as_secs_f32() >= RUMBLE.secs / 3.0 {
        *last_rumble = time.elapsed();
        due.push(RUMBLE);
    }
    let free = if demo.0 { 0 } else { MOST_VOICES.saturating_sub(voices.count()) };
    for tone in due.into_iter().take(free) {
        commands.spawn((
            AudioPlayer(tones.add(tone)),
            PlaybackSettings::DESPAWN,
            OwnedBy::module("sound"),
        ));
    }
}

struct Voice {
    tone: Tone,
    played: u32,
    phase: f32,
    level: f32,
    dice: Stream,
}

impl Decodable for Tone {
    type Decoder = Voice;

    fn decoder(&self) -> Voice {
        Voice { tone: *self, played: 0, phase: 0.0, level: 1.0, dice: Dice::cosmetic() }
    }
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let (Tone { hertz: [from, to], secs, volume, is_noise }, rate) =
            (self.tone, RATE.get() as f32);
        let done = self.played as f32 / (secs * rate);
        self.played += 1;
        self.phase += 2.0 * from.lerp(to, done) / rate;
        if self.phase >= 1.0 {
            self.phase -= 1.0;
            self.level = if is_noise { self.dice.random_range(-1.0..1.0) } else { -self.level };
        }
        (done < 1.0).then_some(self.level * volume * (1.0 - done) * (1.0 - done))
    }
}

impl Source for Voice {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        ChannelCount::MIN
    }

    fn sample_rate(&self) -> SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        Some(Duration::from_secs_f32(self.tone.secs))
    }
}
