//! What a map can be asked for one sort of agent.

use throng::Work;

use super::settings::Agent;
use crate::map::{AgentView, NavMap};

impl NavMap {
    /// The map as agents of this one's profile and radius see it, unless those are refused.
    ///
    /// The first call for a profile and width reads every tile, unless such an agent has had a route.
    pub fn view_for(&self, agent: &Agent) -> Option<AgentView<'_>> {
        self.view(&agent.profile, agent.radius)
    }

    /// Finishes the regions and tables now, for the default agent and for agents like these,
    /// however long that takes. It is for a loading screen, and does nothing until there is a grid.
    pub fn prepare<'a>(&mut self, agents: impl IntoIterator<Item = &'a Agent>) {
        if let Some(grid) = self.grid_mut() {
            // An agent that is refused here is told why when it is given an order.
            agents
                .into_iter()
                .for_each(|agent| _ = grid.prepare_view(&agent.profile, agent.radius));
            grid.upkeep(&mut Work::unlimited());
        }
    }
}
