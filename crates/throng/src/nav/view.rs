//! The grid as one class of agent sees it: its cells, and the tables that are built from them.

use std::ops::Deref;
use std::sync::Arc;

use super::cell_graph::CellGraph;
use super::tables::Tables;
use crate::map::AgentClass;
use crate::work::Work;

const JOBS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct View {
    pub(super) graph: CellGraph,
    pub tables: Tables,
    /// A copy of the class for the routes of queries, which must not keep the view alive.
    pub class_for_queries: Arc<AgentClass>,
    /// How many times upkeep has been run.
    pub(super) turns: u64,
}

impl Deref for View {
    type Target = CellGraph;

    #[inline(always)]
    fn deref(&self) -> &CellGraph {
        &self.graph
    }
}

impl View {
    pub(super) fn new(graph: CellGraph) -> Self {
        let class_for_queries = Arc::new(AgentClass::clone(&graph.class));
        Self { graph, tables: Tables::default(), class_for_queries, turns: 0 }
    }

    pub(super) fn allow_tables(&mut self, bytes: &mut usize) {
        self.tables.allow(&self.graph, bytes);
    }

    /// Whether the regions, the jump table, the portals and the landmarks are behind.
    fn pending_jobs(&self) -> [bool; JOBS] {
        let portals = self.tables.portals_need_upkeep(&self.graph);
        // Portals gain more for their cost, so the first landmarks wait for them. Not for ever, in
        // case edits never let them finish.
        let are_portals_first =
            portals && self.tables.portals.as_ref().is_some_and(|it| it.is_new());
        [
            !self.regions.is_exact(),
            self.tables.jumps_need_upkeep(&self.graph),
            portals,
            !are_portals_first && self.tables.landmarks_need_upkeep(&self.graph),
        ]
    }

    pub(super) fn needs_upkeep(&self) -> bool {
        self.pending_jobs().contains(&true)
    }

    /// Works on one job. They take turns, so that under constant edits none starves the others.
    pub(super) fn upkeep(&mut self, work: &mut Work) {
        self.turns += 1;
        let pending_jobs = self.pending_jobs();
        let first = if self.regions.have_been_labelled() { self.turns as usize } else { 0 };
        let Self { graph, tables, .. } = self;
        match (first..first + JOBS).map(|job| job % JOBS).find(|&job| pending_jobs[job]) {
            Some(0) => graph.regions.upkeep(&graph.cells, &graph.passable, &graph.hops, work),
            Some(1) => tables.update_jumps(graph, work),
            Some(2) => tables.portals.iter_mut().for_each(|it| it.upkeep(graph, work)),
            Some(_) => tables.update_landmarks(graph, work),
            None => {}
        }
    }
}
