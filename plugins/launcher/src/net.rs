//! `--host` and `--join`, and what the terminal is told of them.

use std::time::Duration;

use bevy::prelude::*;
use clap::Args;
use troupe_net::{
    AddressError, HostOptions, JoinOptions, Link, NetRequest, Party, Presence, check_address,
    seat_secret,
};
use troupe_referee::Outcome;

use crate::{LaunchError, Options, exit::Run};

/// The flags of a game that has `NetPlugin`.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Network play", about = None, long_about = None)]
#[group(skip)]
pub struct NetOptions {
    /// Host on HOST:PORT, or with only a port on loopback; takes the first seat and waits for the rest
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "", value_parser = address, group = "net", conflicts_with = "replay")]
    pub host: Option<String>,
    /// Join the game that is hosted there
    #[arg(long, value_name = "ADDR", value_parser = address, group = "net", requires = "token",
        conflicts_with_all = ["load", "save", "record", "replay", "verify", "seed", "setup", "endless"])]
    pub join: Option<String>,
    /// What guests have to know; a host makes one and shows it when absent
    #[arg(long, value_name = "TEXT", requires = "net")]
    pub token: Option<String>,
    /// Your name, for the others to see
    #[arg(long, value_name = "TEXT", requires = "net")]
    pub name: Option<String>,
    /// Take no seat
    #[arg(long, requires = "net")]
    pub watch: bool,
    /// Take back the seat that has this secret
    #[arg(long, value_name = "TEXT", requires = "join", conflicts_with_all = ["watch", "host"])]
    pub secret: Option<String>,
    /// Let a bot play for a guest who has been away for so long
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "10", requires = "host", conflicts_with = "join")]
    pub stand_in: Option<u64>,
}

fn address(text: &str) -> Result<String, AddressError> {
    check_address(text).map(|()| text.to_owned())
}

pub(crate) fn connect(app: &mut App, options: &Options) -> Result<(), LaunchError> {
    let NetOptions { host, join, token, name, watch, secret, stand_in } = options.net.clone();
    let (token, name) = (token.unwrap_or_default(), name.unwrap_or_default());
    let request = match (host, join) {
        (Some(address), _) => NetRequest::Host(HostOptions {
            address,
            token,
            name,
            takes_seat: !watch && (!options.is_unattended() || options.bot),
            stand_in_after: stand_in.map(Duration::from_secs),
            // The launcher has chosen a strong one already, unless it was told which.
            keeps_seed: true,
            ..default()
        }),
        (_, Some(address)) => NetRequest::Join(JoinOptions {
            address,
            token,
            name,
            secret,
            watches: watch || (options.is_unattended() && !options.bot),
        }),
        _ => return Ok(()),
    };
    if !app.world().contains_resource::<Link>() {
        return Err(LaunchError::usage(
            "this game has no network play. Leave out --host and --join.",
        ));
    }
    app.world_mut().write_message(request);
    app.add_systems(
        Update,
        (
            tell_link.run_if(resource_changed::<Link>),
            tell_party.run_if(resource_changed::<Party>),
            tell_outcome.run_if(resource_added::<Outcome>),
        )
            .chain(),
    );
    Ok(())
}

fn tell_link(link: Res<Link>, run: Res<Run>, mut exit: MessageWriter<AppExit>) {
    let link = &*link;
    match link {
        Link::Offline => {}
        Link::Hosting { address, token } => {
            eprintln!("{link} Guests add: --join {address} --token {}", token.escape_debug());
        }
        Link::Joined { seat: Some((_, secret)) } => {
            eprintln!("{link} To take it back after a drop, add: --secret {secret}");
        }
        Link::Joined { seat: None }
            if !run.options.net.watch && (run.options.bot || !run.options.is_unattended()) =>
        {
            eprintln!("{link} No seat is open. To take back your own, pass its --secret.");
        }
        Link::Ended { reason, is_failure: true } if run.options.headless => {
            exit.write(LaunchError::failure(reason).exit());
        }
        Link::Ended { reason, .. } if run.options.headless => {
            eprintln!("{reason}");
            exit.write(AppExit::Success);
        }
        _ => eprintln!("{link}"),
    }
}

fn tell_outcome(outcome: Res<Outcome>, run: Res<Run>) {
    if run.options.is_unattended() {
        eprintln!("{}", outcome.summary.replace(char::is_control, " "));
    }
}

fn tell_party(world: &World, party: Res<Party>, link: Res<Link>, mut last: Local<Party>) {
    for place in party.places.iter().filter(|place| !last.places.contains(place)) {
        // After a load, a seat's player may never have been a guest.
        if last.places.is_empty()
            && place.presence == Presence::Away
            && matches!(*link, Link::Hosting { .. })
        {
            eprintln!("{place}. It is kept for: --secret {}", seat_secret(world, place.seat));
        } else {
            eprintln!("{place}");
        }
    }
    last.clone_from(&party);
}
