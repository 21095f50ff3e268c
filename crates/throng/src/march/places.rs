//! Who takes which place.

use glam::Vec2;

/// So many pairs are tried at most, which is enough to settle a hundred members.
const MOST_TRIES: usize = 50_000;

/// Two swap only to gain this much, so that they do not dither.
const WORTH_A_SWAP: f32 = 0.05;

/// Puts places in the order of the members who take them. No two could swap and have less to go
/// between them, by the squares of the distances, so those who keep pace do not meet.
pub(super) fn share_out(members: &[Vec2], mut places: Vec<Vec2>) -> Vec<Vec2> {
    // Going by the longer side of the shape is nearly right already.
    let extent = places.iter().fold(Vec2::ZERO, |most, it| most.max(it.abs()));
    let key = |it: Vec2| if extent.x > extent.y { it.x } else { it.y };
    let mut order = Vec::from_iter(0..members.len());
    order.sort_by(|&a, &b| key(members[a]).total_cmp(&key(members[b])));
    places.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
    let mut taken = places.clone();
    order.iter().zip(places).for_each(|(&member, place)| taken[member] = place);

    untangle(members, &taken).into_iter().map(|it| taken[it]).collect()
}

/// The number of the place for each member, by swaps from each having its own.
pub(super) fn untangle(members: &[Vec2], places: &[Vec2]) -> Vec<usize> {
    let (count, mut has_swapped) = (members.len(), true);
    let (mut taken, mut tries) = (Vec::from_iter(0..count), 0);
    while tries < MOST_TRIES && std::mem::take(&mut has_swapped) {
        let pairs = (1..count).flat_map(|apart| (apart..count).map(move |it| [it - apart, it]));
        for [a, b] in pairs.take(MOST_TRIES) {
            if (members[a] - members[b]).dot(places[taken[a]] - places[taken[b]]) < -WORTH_A_SWAP {
                taken.swap(a, b);
                has_swapped = true;
            }
            tries += 1;
        }
    }
    taken
}
