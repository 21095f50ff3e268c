//! The name of an agent.

slotmap::new_key_type! {
    /// Names an agent of a [`Simulation`](crate::Simulation). Once that agent is removed, it names none.
    pub struct AgentId;
}
