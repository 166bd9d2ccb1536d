use glam::Vec3;

use super::*;
use crate::scene::Camera;

/// Flies toward and away from casters that come and go, at a pace that `seed` chooses, and then hovers.
fn flight(seed: u32) -> impl Iterator<Item = (Viewpoint, Demand)> {
    (0..1500).map(move |frame: u32| {
        let wave =
            |pace: u32| (frame.min(1100) as f32 * 0.002 * (1 + (seed * pace) % 7) as f32 + pace as f32).sin();
        let (distance, half) = ((4.0 + 4.0 * wave(3)).exp2(), (4.0 + 5.0 * wave(5)).exp2());
        let view = Viewpoint::of_camera(
            &Camera::looking_at(Vec3::Z * distance, Vec3::ZERO),
            [160, 90],
            [1; 2],
            0.01,
            1.0,
        );
        let casters = Bounds { min: Vec3::splat(-half), max: Vec3::splat(half) };
        (view, Demand { casters, nearest: (distance - half).max(0.0), typical: distance })
    })
}

#[test]
fn cascades_come_and_go_by_fading_and_end_as_those_that_are_wanted() {
    for (seed, count) in (0..7).flat_map(|seed| (1..=4).map(move |count| (seed, count))) {
        let (settings, mut fit) = (Shadows { cascades: count, ..Shadows::default() }, CascadeFit::default());
        let (mut last, mut changes) = (Vec::<Slot>::new(), 0);
        for (view, demand) in flight(seed) {
            fit.advance(&settings, &view, Vec3::NEG_Y, demand, Continuity::Moving);
            let (now, radius) =
                (Vec::from_iter(fit.slots.into_iter().flatten()), |it: &Slot| it.shape.sphere(&view).1);
            assert!(now.is_sorted_by_key(radius) && now.iter().any(|it| it.fade == 1.0));
            let fade_in = |list: &[Slot], of: &Slot| {
                list.iter().find(|it| it.shape == of.shape).map_or(0.0, |it| it.fade)
            };
            for slot in now.iter().chain(&last).filter(|_| !last.is_empty()) {
                let step = (fade_in(&now, slot) - fade_in(&last, slot)).abs();
                // One that is coarser than all the others changes no shadow that there was.
                assert!(step < 0.1 || last.iter().all(|it| radius(it) < radius(slot)), "{last:?} {now:?}");
            }
            changes += usize::from(now.len() != last.len());
            last = now;
        }
        assert!(changes > 2, "the flight must call for other cascades");
        assert!(
            fit.frames_unsatisfied == 0 && last.iter().all(|it| it.fade == 1.0),
            "{seed} {count} {fit:?}"
        );
    }
}

#[test]
fn a_typical_distance_that_flickers_changes_nothing() {
    let (settings, mut fit) = (Shadows::default(), CascadeFit::default());
    let view = Viewpoint::of_camera(&Camera::default(), [160, 90], [1; 2], 0.01, 1.0);
    let casters = Bounds { min: Vec3::splat(-100.0), max: Vec3::splat(100.0) };
    let layouts = (0..300).map(|frame| {
        let demand = Demand { casters, nearest: 0.0, typical: if frame % 60 < 30 { 8.0 } else { 0.5 } };
        fit.advance(&settings, &view, Vec3::NEG_Y, demand, Continuity::Moving);
        fit.slots
    });
    assert_eq!(layouts.collect::<Vec<_>>().chunk_by(PartialEq::eq).count(), 1);
}

#[test]
fn a_camera_that_lands_and_looks_round_soon_gets_a_fine_cascade() {
    let (settings, mut fit) = (Shadows::default(), CascadeFit::default());
    let view = Viewpoint::of_camera(&Camera::default(), [160, 90], [1; 2], 0.01, 1.0);
    let casters = Bounds { min: Vec3::splat(-1e4), max: Vec3::splat(1e4) };
    for frame in 0..300 {
        let typical = if frame == 0 { 400.0 } else { [3.0, 8.0, 20.0][frame / 10 % 3] };
        let demand = Demand { casters, nearest: 0.0, typical };
        let [finest, ..] = fit.advance(&settings, &view, Vec3::NEG_Y, demand, Continuity::Moving).list;
        assert!(frame < 70 || finest.unwrap().half_side < 50.0, "{frame} {fit:?}");
    }
}
