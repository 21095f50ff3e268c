//! Finding a grid's view for a class of agent, and making it if there is none.

use std::task::Poll;

use super::cell_graph::CellGraph;
use super::grid::Grid;
use super::view::View;
use super::views::ViewRef;
use crate::error::PathError;
use crate::map::{AgentClass, Profile};
use crate::work::Work;

/// Half-made views that are kept. One more than can be wanted at once by a planner's searches.
const MOST_UNFILLED: usize = 5;

impl Grid {
    /// The default agent's view.
    #[inline]
    pub(crate) fn view(&self) -> &View {
        &self.views.default
    }

    /// The simulation's view for a class, if it has one.
    #[inline]
    pub(crate) fn ready_view(&self, class: &AgentClass) -> Option<&View> {
        match class.is_default() {
            true => Some(self.view()),
            false => self.views.ready().find(|view| *view.class == *class),
        }
    }

    /// A view for a query: the simulation's, or else one of its own, made in one step.
    #[inline]
    pub(crate) fn view_now(&self, class: &AgentClass) -> ViewRef<'_> {
        let make = || {
            let mut view = self.unfilled_view(class);
            view.fill(&self.tiles, &mut Work::unlimited());
            self.with_links(view)
        };
        match self.ready_view(class) {
            Some(view) => ViewRef::Ready(view),
            None => ViewRef::Queried(self.views.queried.get_or_make(class, make)),
        }
    }

    /// Makes the simulation's view for this profile and radius in one step, if it has none.
    #[doc(hidden)]
    pub fn prepare_view(&mut self, profile: &Profile, radius: f32) -> Result<(), PathError> {
        let class = AgentClass::new(profile, radius)?;
        Work::unlimited().overdraw(|work| self.prepare(&class, work)).unwrap_or(Ok(()))
    }

    /// Works on making the simulation's view for a class.
    pub(crate) fn prepare(
        &mut self,
        class: &AgentClass,
        work: &mut Work,
    ) -> Poll<Result<(), PathError>> {
        let begun = self.views.unfilled.iter().position(|view| *view.class == *class);
        let begun = begun.map(|index| self.views.unfilled.remove(index));
        if self.ready_view(class).is_some() {
            return Poll::Ready(Ok(()));
        }
        if !self.views.make_room() {
            return Poll::Ready(Err(PathError::TooManyViews));
        }
        let mut view = begun.unwrap_or_else(|| self.unfilled_view(class));
        if !view.fill(&self.tiles, work) {
            self.views.unfilled.truncate(MOST_UNFILLED - 1);
            self.views.unfilled.insert(0, view);
            return Poll::Pending;
        }
        work.charge(4 * self.links.len() as u32);
        self.views.others.push(self.with_links(view));
        self.views.queried.lock().retain(|view| *view.class != *class);
        Poll::Ready(Ok(()))
    }

    fn unfilled_view(&self, class: &AgentClass) -> View {
        View::new(CellGraph::unfilled(class.clone(), self.tiles.window, self.topology()))
    }

    fn with_links(&self, mut view: View) -> View {
        self.links.awake(&self.tiles).for_each(|(key, link)| view.add_link(key, &link));
        view
    }
}
