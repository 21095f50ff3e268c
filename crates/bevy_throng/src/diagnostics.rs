//! The queue's figures, for Bevy's diagnostics.

use bevy::diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic};
use bevy::prelude::*;

use crate::queue::PathRequestQueue;

/// The paths under which the plugin reports to Bevy's `DiagnosticsStore`, once a frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct PathDiagnostics;

impl PathDiagnostics {
    /// [`PathRequestQueue::depth`].
    pub const QUEUE_DEPTH: DiagnosticPath = DiagnosticPath::const_new("throng/queue_depth");
    /// [`PathRequestQueue::longest_wait`], in milliseconds.
    pub const LONGEST_WAIT: DiagnosticPath = DiagnosticPath::const_new("throng/longest_wait");
    /// [`PathRequestQueue::planning_time`], in milliseconds.
    pub const PLANNING_TIME: DiagnosticPath = DiagnosticPath::const_new("throng/planning_time");

    pub(crate) fn register(app: &mut App) {
        app.register_diagnostic(Diagnostic::new(Self::QUEUE_DEPTH))
            .register_diagnostic(Diagnostic::new(Self::LONGEST_WAIT).with_suffix("ms"))
            .register_diagnostic(Diagnostic::new(Self::PLANNING_TIME).with_suffix("ms"));
    }

    pub(crate) fn measure(queue: &PathRequestQueue, diagnostics: &mut Diagnostics) {
        diagnostics.add_measurement(&Self::QUEUE_DEPTH, || queue.depth() as f64);
        diagnostics
            .add_measurement(&Self::LONGEST_WAIT, || queue.longest_wait().as_secs_f64() * 1e3);
        diagnostics
            .add_measurement(&Self::PLANNING_TIME, || queue.planning_time().as_secs_f64() * 1e3);
    }
}
