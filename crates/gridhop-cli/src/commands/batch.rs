//! `gridhop batch`

use std::io::Write;
use std::path::PathBuf;

use gridhop::{Outcome, Path};
use gridhop_formats::Queries;
use gridhop_formats::internal::{list_waypoints, write_outcome_json_on};

use crate::failure::{Failure, Result, Status};
use crate::flags::{MapFlags, PathFlags, QuestionFlags, check_one_stdin, is_stdin};
use crate::index_flags::IndexFlags;
use crate::terminal;

const DIFFERENCES_SHOWN: usize = 20;

/// Answer many path questions on all cores, and print a cost a line: inf where there is no path
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridhop batch city.map trips.csv > costs.txt
  gridhop batch arena.map arena.map.scen --check")]
pub(super) struct Args {
    #[command(flatten)]
    map: MapFlags,

    /// A Moving AI scenario, or CSV with a header; - for standard input
    #[arg(long_help = "A Moving AI scenario, or CSV with the columns from_x, from_y, to_x, to_y \
        and perhaps from_floor and to_floor; - for standard input")]
    queries: PathBuf,

    /// Print each answer, with its route, as a line of JSON
    #[arg(long)]
    json: bool,

    /// Compare the costs with the scenario's, and exit with status 1 if any differs
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    path: PathFlags,

    #[command(flatten)]
    index: IndexFlags,

    #[command(flatten)]
    question: QuestionFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        check_one_stdin(self.map.inputs().chain([&self.queries]))?;
        if self.path.waypoints && !self.json {
            return Err(Failure::new("a list of costs has no place for waypoints\n  add --json"));
        }
        let mut map = self.map.load()?;
        list_waypoints(&mut map, self.path.waypoints);
        self.index.open(&mut map, &self.question.unit)?;
        let queries = if is_stdin(&self.queries) {
            Queries::read(terminal::stdin("queries"), &map)?
        } else {
            Queries::load(&self.queries, &map)?
        };
        queries.notes().iter().for_each(terminal::note);
        if self.check && queries.expected().is_empty() {
            return Err(Failure::new(
                "--check needs the lengths of a Moving AI scenario, and there are none",
            ));
        }
        let (outcomes, costs) = self.question.ask(&map, |query| {
            let query = self.path.apply(self.index.apply(query));
            if !self.json {
                return Ok((None, query.batch_costs(queries.pairs())?));
            }
            let outcomes = query.batch(queries.pairs())?;
            let cost = |outcome: &Outcome| outcome.path().map_or(f64::INFINITY, Path::cost);
            let costs = outcomes.iter().map(cost).collect();
            Ok((Some(outcomes), costs))
        })?;
        let printed = terminal::print_many(costs.len(), b"\n", |out| {
            let (mut outside, mut answered) = (queries.outside_window().iter().peekable(), 0);
            for place in 0..costs.len() + outside.len() {
                let left_out = outside.next_if(|it| it.0 == place).map(|it| Outcome::None(it.1));
                match (&left_out, &outcomes) {
                    (Some(none), Some(_)) => write_outcome_json_on(&map, &mut *out, none)?,
                    (Some(_), None) => writeln!(out, "inf")?,
                    (None, Some(all)) => write_outcome_json_on(&map, &mut *out, &all[answered])?,
                    (None, None) => writeln!(out, "{}", costs[answered])?,
                }
                answered += usize::from(left_out.is_none());
            }
            Ok(())
        });
        match printed {
            // A reader that leaves early must not turn a failed check into a success.
            Ok(()) | Err(Failure::ClosedPipe) if self.check => Ok(check(&queries, &costs)),
            other => other.map(|()| Status::Answered),
        }
    }
}

fn check(queries: &Queries, costs: &[f64]) -> Status {
    let answers = queries.pairs().iter().zip(queries.expected()).zip(costs);
    let different = answers.filter(|((_, expected), cost)| !expected.allows(**cost));
    for (((from, to), expected), cost) in different.clone().take(DIFFERENCES_SHOWN) {
        let (line, length) = (expected.line(), expected.length());
        terminal::error(format!("line {line}: {from} to {to} costs {cost}, not {length}"));
    }
    let count = different.count();
    terminal::report("check", format!("{} of {} lengths agree", costs.len() - count, costs.len()));
    if count == 0 { Status::Answered } else { Status::Negative }
}
