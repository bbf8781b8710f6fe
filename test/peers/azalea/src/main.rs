//! The benchmark's second peer: a swarm of azalea bots behind the least of an MCP server on stdio.
//! Its tools take the same arguments as mcsteward's, and do no more than call the library.
//! Usage: azalea-peer PORT USERNAME VIEW_DISTANCE

use std::{
    collections::HashMap, env, io, net::SocketAddr, process, sync::Arc, thread, time::Duration,
};

use azalea::{
    BlockPos, ClientInformation, JoinOpts,
    app::{App, PreUpdate},
    block::BlockTrait,
    ecs::prelude::{Added, Query},
    pathfinder::{
        CalculatePathCtx, PathfinderOpts, calculate_path,
        goals::{Goal, RadiusGoal, XZGoal},
        mining::MiningCache,
        player_pos_to_block_pos,
    },
    prelude::*,
    swarm::prelude::*,
};
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc};

/// As long as mineflayer's pathfinder may think.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Component, Default)]
struct BotState {
    spawned: Arc<Notify>,
}

#[derive(Clone, Default, Resource)]
struct SwarmState;

fn argument(number: usize) -> String {
    env::args()
        .nth(number)
        .expect("usage: azalea-peer PORT USERNAME VIEW_DISTANCE")
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> AppExit {
    let address = format!("127.0.0.1:{}", argument(1));
    // With the socket named, it asks no name server.
    let socket: SocketAddr = address.parse().expect("the port is a number");
    SwarmBuilder::new()
        .add_plugins(|app: &mut App| {
            app.add_systems(PreUpdate, set_view_distance);
        })
        .set_handler(on_bot_event)
        .set_swarm_handler(on_swarm_event)
        .reconnect_after(None::<Duration>)
        .start_with_opts(address.as_str(), JoinOpts::new().custom_socket_addr(socket))
        .await
}

/// An event handler would be too late on loopback, where the login ends before it runs.
fn set_view_distance(mut bots: Query<&mut ClientInformation, Added<ClientInformation>>) {
    for mut information in &mut bots {
        information.view_distance = argument(3).parse().expect("the view distance is a number");
    }
}

async fn on_bot_event(_: Client, event: Event, state: BotState) {
    match event {
        Event::Spawn => state.spawned.notify_one(),
        // A lost bot would be cheap to keep, so it ends the measurement.
        Event::Disconnect(reason) => fail(format!("a bot was disconnected: {reason:?}")),
        Event::ConnectionFailed(cause) => fail(format!("a bot could not connect: {cause}")),
        _ => {}
    }
}

fn fail(message: String) {
    eprintln!("azalea-peer: {message}");
    process::exit(1);
}

async fn on_swarm_event(swarm: Swarm, event: SwarmEvent, _: SwarmState) {
    if let SwarmEvent::Init = event {
        serve(Fleet {
            swarm,
            first: argument(2),
            bots: HashMap::new(),
        })
        .await;
        process::exit(0);
    }
}

/// Answers one request at a time, until standard input ends.
async fn serve(mut fleet: Fleet) {
    let (sender, mut lines) = mpsc::unbounded_channel();
    thread::spawn(move || {
        io::stdin()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    fleet.join(fleet.first.clone()).await;
    while let Some(line) = lines.recv().await {
        let request: Value = serde_json::from_str(&line).expect("each line is JSON");
        let params = &request["params"];
        let result = match request["method"].as_str() {
            Some("initialize") => {
                json!({"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}})
            }
            Some("tools/call") => {
                let answer = fleet
                    .call(
                        params["name"].as_str().unwrap_or_default(),
                        &params["arguments"],
                    )
                    .await;
                json!({"isError": answer.is_err(), "content": [{"type": "text", "text": answer.unwrap_or_else(|cause| cause)}]})
            }
            _ => continue,
        };
        println!(
            "{}",
            json!({"jsonrpc": "2.0", "id": request["id"], "result": result})
        );
    }
}

struct Fleet {
    swarm: Swarm,
    first: String,
    bots: HashMap<String, Client>,
}

impl Fleet {
    async fn join(&mut self, name: String) -> String {
        let state = BotState::default();
        let bot = self
            .swarm
            .add(&Account::offline(&name), state.clone())
            .await;
        state.spawned.notified().await;
        let place = at(bot.position().into());
        self.bots.insert(name, bot);
        place
    }

    async fn call(&mut self, tool: &str, args: &Value) -> Result<String, String> {
        if tool == "spawn_bot" {
            return Ok(self
                .join(args["name"].as_str().ok_or("name is missing")?.to_owned())
                .await);
        }
        let bot = self
            .bots
            .get(args["bot"].as_str().unwrap_or(&self.first))
            .ok_or("there is no such bot")?;
        match tool {
            "get_position" => Ok(at(bot.position().into())),
            "get_block_info" => block_info(bot, place(args)?),
            "find_path" => find_path(bot, goal(args)?),
            _ => Err(format!("there is no tool {tool}")),
        }
    }
}

fn coordinate(args: &Value, axis: &str) -> Result<i32, String> {
    args[axis]
        .as_i64()
        .map(|value| value as i32)
        .ok_or(format!("{axis} is missing"))
}

fn place(args: &Value) -> Result<BlockPos, String> {
    Ok(BlockPos::new(
        coordinate(args, "x")?,
        coordinate(args, "y")?,
        coordinate(args, "z")?,
    ))
}

fn goal(args: &Value) -> Result<Arc<dyn Goal>, String> {
    if args["y"].is_null() {
        return Ok(Arc::new(XZGoal {
            x: coordinate(args, "x")?,
            z: coordinate(args, "z")?,
        }));
    }
    Ok(Arc::new(RadiusGoal::new(place(args)?.center(), 1.0)))
}

fn at(pos: BlockPos) -> String {
    format!("({}, {}, {})", pos.x, pos.y, pos.z)
}

fn block_info(bot: &Client, pos: BlockPos) -> Result<String, String> {
    let state = bot
        .world()
        .read()
        .get_block_state(pos)
        .ok_or("not loaded")?;
    Ok(format!(
        "{} at {}",
        Box::<dyn BlockTrait>::from(state).id(),
        at(pos)
    ))
}

/// Plans as `goto` does, by the same rules as a walk of mcsteward's: sprint, leap and swim, but change no block.
fn find_path(bot: &Client, goal: Arc<dyn Goal>) -> Result<String, String> {
    let start = player_pos_to_block_pos(bot.position());
    let found = calculate_path(CalculatePathCtx {
        entity: bot.entity,
        start,
        goal,
        world_lock: bot.world(),
        goto_id_atomic: Arc::default(),
        mining_cache: MiningCache::new(None),
        custom_state: Default::default(),
        opts: PathfinderOpts::new()
            .allow_mining(false)
            .min_timeout(PATIENCE)
            .max_timeout(PATIENCE),
    })
    .ok_or("the search was interrupted")?;
    if found.is_partial {
        return Ok("There is no path.".to_owned());
    }
    let (mut end, mut length) = (start, 0.0);
    for edge in found.path.iter().flatten() {
        length += edge.movement.target.center().distance_to(end.center());
        end = edge.movement.target;
    }
    Ok(format!(
        "There is a path to {}: {length:.0} blocks",
        at(end)
    ))
}
