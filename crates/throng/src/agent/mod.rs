//! An agent's life: its order, its one state, and what each thing that happens does to that state.
//!
//! Every handler is a method of [`Life`], and changes the state only through its `transition`.

mod answers;
mod arrival;
mod environment;
mod event;
mod flight;
mod goal_jitter;
mod holding;
mod inputs;
mod itinerary;
mod jam;
mod journey;
mod life;
mod marching;
mod order;
mod progress;
mod pursuit;
mod requests;
mod search;
mod settings;
mod slot;
mod state;
mod step_out;
mod stop;
mod streaming;
mod tracking;
mod traffic;

pub use self::environment::{Environment, Object, Objects};
pub use self::event::{AgentEvent, Obstruction};
pub use self::journey::Journey;
pub(crate) use self::life::{Asker, Life, Outbox, PlanRequest};
pub use self::order::Order;
pub use self::settings::AgentSettings;
pub(crate) use self::state::Agent;
pub use self::state::Status;
pub use self::stop::{Aim, March, Purpose, Stop};
