//! Finding a grid's view for a class of agent, and making it if there is none.

use std::sync::OnceLock;
use std::task::Poll;

use super::cell_graph::CellGraph;
use super::grid::Grid;
use super::view::View;
use crate::error::PathError;
use crate::map::AgentClass;
use crate::work::Work;

/// Half-made views that are kept. One more than can be wanted at once by a planner's searches.
const MOST_UNFILLED: usize = 5;

impl Grid {
    /// The default agent's view.
    #[inline]
    pub(crate) fn view(&self) -> &View {
        &self.views.default
    }

    #[inline]
    pub(crate) fn ready_view(&self, class: &AgentClass) -> Option<&View> {
        match class.is_default() {
            true => Some(self.view()),
            false => self.views.ready().find(|view| *view.class == *class),
        }
    }

    /// A class's view, made in one step if there is none.
    #[inline]
    pub(crate) fn view_now(&self, class: &AgentClass) -> Result<&View, PathError> {
        let make = || {
            let mut view = self.unfilled_view(class);
            view.fill(&self.tiles, &mut Work::unlimited());
            Box::new(self.with_links(view))
        };
        // Another thread may take a slot first, for the same class or another.
        let mut slots = self.views.others.iter().map(|slot| &**slot.get_or_init(make));
        self.ready_view(class)
            .or_else(|| slots.find(|view| *view.class == *class))
            .ok_or(PathError::TooManyViews)
    }

    /// Works on making a class's view.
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
        let slot = self.views.make_room().ok_or(PathError::TooManyViews)?;
        let mut view = begun.unwrap_or_else(|| self.unfilled_view(class));
        if !view.fill(&self.tiles, work) {
            self.views.unfilled.truncate(MOST_UNFILLED - 1);
            self.views.unfilled.insert(0, view);
            return Poll::Pending;
        }
        work.charge(4 * self.links.len() as u32);
        self.views.others[slot] = OnceLock::from(Box::new(self.with_links(view)));
        Poll::Ready(Ok(()))
    }

    fn unfilled_view(&self, class: &AgentClass) -> View {
        View::new(CellGraph::unfilled(class.clone(), self.size().as_ivec2(), self.topology()))
    }

    fn with_links(&self, mut view: View) -> View {
        self.links.iter().for_each(|(&key, link)| view.add_link(key, link));
        view
    }
}
