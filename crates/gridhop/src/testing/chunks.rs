use std::ops::ControlFlow::Continue;

use super::random::Random;
use crate::internal::chunks::{Chunk, JUMP, route_ends};
use crate::{Source, WALL};

#[test]
fn a_field_that_is_resumed_equals_a_fresh_one_and_its_routes_lead_to_sources() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let grid = random.grid();
        let (size, cells) = (grid.size(), grid.size().cells() as usize);
        let (to_goals, max_cost) = (random.chance(0.5), random.pick(&[WALL, WALL, 20.123]));
        let chunk = Chunk { grid: &grid, to_goals, max_cost };
        let (mut all, mut known) = (Vec::<Source>::new(), None::<Vec<f64>>);
        let mut next: Vec<_> = (0..cells as u32).collect();
        for _ in 0..4 {
            let sources = random.positions(&grid, &[1, 3]);
            let sources =
                sources.iter().map(|&pos| Source::new(pos, random.pick(&[0.0, -1.5, 7.0])));
            let sources: Vec<_> = sources.collect();
            all.extend(&sources);
            let costs =
                chunk.lower(known.as_deref(), sources, Some(&mut next), |_, _| Continue(()));
            let (costs, query) = (known.insert(costs.unwrap()), grid.query().max_cost(max_cost));
            let fresh =
                if to_goals { query.field_to(all.clone()) } else { query.field_from(all.clone()) };
            let (fresh, ends) = (fresh.unwrap().costs().unwrap(), route_ends(&next).unwrap());
            let (offers, _) = chunk.step_once(costs).unwrap();
            for (cell, (&cost, &fresh)) in costs.iter().zip(&fresh).enumerate() {
                assert!(
                    cost == fresh || (cost - fresh).abs() <= 1e-9 * (8.0 + cost.abs()),
                    "{seed}"
                );
                assert!(offers[cell] >= cost || offers[cell] > max_cost, "{seed}");
                let (end, onward) = (ends[cell] as usize, next[cell] as usize);
                let is_end = |it: &Source| it.pos == size.pos(end) && it.cost == costs[end];
                assert_eq!(all.iter().any(is_end), cost < WALL, "{seed}");
                if onward != cell && next[cell] & JUMP == 0 {
                    assert!(costs[onward] <= cost && offers[cell] == cost, "{seed}");
                }
            }
        }
    }
}
