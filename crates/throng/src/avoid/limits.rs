//! Limits on speeding up and on turning, worked out with no trigonometry.

use glam::{Vec2, vec2};

use super::body::{Body, Course};

/// The share of its acceleration that an agent counts on for braking, or for swerving.
const SHARE: f32 = std::f32::consts::FRAC_1_SQRT_2;

/// Brings heading and pace as near to `wish` as the limits allow.
pub(super) fn drive(body: &mut Body, course: Course, wish: Vec2, seconds: f32) {
    let (distance, motion) = (body.offset_to(course.aim).length(), &mut body.motion);
    let (speed, grip) = (wish.length(), body.acceleration * SHARE);
    let way = wish.try_normalize().unwrap_or(motion.heading);
    let turn_rate = body.turn_rate.min(grip / motion.pace);
    motion.heading = turned(motion.heading, way, turn_rate * seconds);

    let (cosine, sine) = (motion.heading.dot(way).max(0.0), motion.heading.perp_dot(way).abs());
    // The circle through the aim. An agent that goes slowly enough to turn inside it cannot orbit.
    let circle = distance / (2.0 * sine).max(1e-6);
    let at_aim = speed * course.onward.max(0.0) * course.onward;
    let lag = grip * seconds / 2.0;
    let braking = (at_aim * at_aim + lag * lag + 2.0 * grip * distance).sqrt() - lag;
    // An infinite limit can make one of these NaN, which `min` passes over.
    let wanted = (speed * cosine * cosine)
        .min(SHARE * body.turn_rate * circle)
        .min((SHARE * grip * circle).sqrt())
        .min(braking);
    let most = seconds * if sine < 1e-3 { body.acceleration } else { grip };
    motion.pace += (wanted - motion.pace).clamp(-most, most);
}

/// Turns one unit vector towards another, by a little under `angle` at most.
fn turned(from: Vec2, to: Vec2, angle: f32) -> Vec2 {
    // Half the angle stands in for its own tangent.
    let half = (angle / 2.0).min(1e6);
    let rotation = vec2(1.0 - half * half, 2.0 * half) / (1.0 + half * half);
    if from == Vec2::ZERO || from.dot(to) >= rotation.x {
        return to;
    }
    let side = if from.perp_dot(to) < 0.0 { -1.0 } else { 1.0 };
    vec2(rotation.x, rotation.y * side).rotate(from).normalize_or(to)
}
