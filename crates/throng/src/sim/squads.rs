//! Puts those who march to one stop in a squad, and passes its commands on.

use super::agents::Agents;
use crate::agent::{Environment, Purpose, Stop};
use crate::avoid::Role;
use crate::crowd::{AgentId, Member};
use crate::march::{BEAT, Squad};

#[derive(Debug)]
struct Company {
    stop: Stop,
    /// In the order of joining.
    members: Vec<AgentId>,
    squad: Squad,
    /// When it was last commanded, and the speed of its slowest member then.
    beat_at: f64,
    speed: f32,
}

#[derive(Debug, Default)]
pub(super) struct Squads(Vec<Company>);

impl Squads {
    pub fn time_left(&self, id: AgentId) -> Option<f32> {
        let company = self.0.iter().find(|it| it.members.contains(&id))?;
        company.squad.time_left(company.speed)
    }

    /// This comes before a step.
    pub fn step(&mut self, agents: &mut Agents, environment: &dyn Environment) {
        for id in std::mem::take(&mut agents.outbox.recruits) {
            self.enlist(id, agents, environment);
        }
        let now = agents.now.simulated.as_secs_f64();
        for company in self.0.iter_mut().filter(|it| it.beat_at + BEAT <= now) {
            company.command(agents, environment);
        }
        self.0.retain(|it| !it.members.is_empty());
    }

    fn enlist(
        &mut self,
        id: AgentId,
        agents: &mut Agents,
        environment: &dyn Environment,
    ) -> Option<()> {
        let life = agents.life(id, environment)?;
        let stop = life.march()?;
        match self.0.iter_mut().find(|it| it.stop == *stop) {
            Some(company) => {
                company.members.extend(Some(id).filter(|it| !company.members.contains(it)))
            }
            None => {
                let (stop, squad) = (stop.clone(), Squad::default());
                self.0.push(Company {
                    stop,
                    members: vec![id],
                    squad,
                    beat_at: f64::NEG_INFINITY,
                    speed: 0.0,
                });
            }
        }
        Some(())
    }
}

impl Company {
    fn command(&mut self, agents: &mut Agents, environment: &dyn Environment) -> Option<()> {
        let (mut marchers, mut site) = (Vec::new(), None);
        self.members.retain(|&id| {
            let Some(own) = agents.records.get(id).map(|it| it.site) else { return false };
            let life = agents.life(id, environment).filter(|it| it.march() == Some(&self.stop));
            // Any who are on another map go there alone.
            marchers.extend(
                life.as_ref()
                    .and_then(|it| it.as_marcher())
                    .filter(|_| *site.get_or_insert(own) == own),
            );
            life.is_some()
        });
        let now = agents.now.simulated.as_secs_f64();
        let seconds = (now - std::mem::replace(&mut self.beat_at, now)).min(2.0 * BEAT) as f32;
        let (grid, Purpose::March(march)) =
            (environment.map(agents.sites[site?].key?).ok()?.grid, &self.stop.purpose)
        else {
            return None;
        };
        if let Some(track) =
            self.squad.wanted_guide(&marchers).and_then(|it| agents.life(it, environment)?.track())
        {
            self.squad.set_out(track);
        }
        self.speed = marchers.iter().map(|it| it.speed).fold(f32::INFINITY, f32::min);
        let crowd = &agents.sites[site?].crowd;
        let guards = || {
            let holders = (0..crowd.len()).map(|it| &crowd[it]).filter(|it| {
                matches!(it.body.role, Role::Holding)
                    && it.body.layers != 0
                    && !self.members.contains(&it.id)
            });
            holders
                .map(|it| Member::new(it.position(), it.body.radius, &Default::default()))
                .collect()
        };
        let commands = self.squad.beat(&marchers, &march.formation, (grid, seconds), guards);
        for (marcher, command) in marchers.iter().zip(commands) {
            agents.with(marcher.id, environment, |life| life.obey(command));
        }
        Some(())
    }
}
