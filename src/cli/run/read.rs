//! The modes that leave their inputs alone.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use anstream::AutoStream;
use dxobjcopy::batch::Batch;
use dxobjcopy::check::{Diagnostic, Rule, Rules};
use dxobjcopy::diff::Difference;
use dxobjcopy::escape::Escaped;
use dxobjcopy::inspect::{
    self, Comparison, Facts, Found, Inspected, Inspector, Listing, Scan, Summary,
};
use dxobjcopy::paths::{Input, Inputs};
use dxobjcopy::{Result, describe, render};
use serde::Serialize;

use crate::cli::args::Args;
use crate::cli::report::{IfClosed, Report, nothing_found, write_json};
use crate::cli::{Status, usage};

pub fn list(args: &Args, inspector: &Inspector, report: &mut Report) -> Result<Status> {
    print_each(args, inspector, report, |path, shader, out| {
        let listing = Listing { path, shader };
        if args.json {
            listing.json().map(|record| write_json(out, &record))
        } else {
            Ok(write!(out, "{listing}")?)
        }
    })
}

pub fn show(args: &Args, inspector: &Inspector, report: &mut Report) -> Result<Status> {
    let (only, colour) = (args.patterns(&args.only_section)?, Report::colour());
    print_each(args, inspector, report, |path, shader, out| {
        let value = describe::describe(&shader.container, shader.state, &only);
        if args.json {
            return Ok(render::json(path, &value, out)?);
        }
        let mut text = Vec::new();
        render::text(path, &value, &mut text)?;
        Ok(AutoStream::new(out, colour).write_all(&text)?)
    })
}

/// Each input's text is made in parallel, and printed in order.
fn print_each(
    args: &Args,
    inspector: &Inspector,
    report: &mut Report,
    print: impl Fn(&Path, &Inspected<'_>, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<Status> {
    let inputs = Inputs::expand(&args.operands);
    report.start_on(&inputs, IfClosed::Stop);
    let print = |input: &Input, shader: &Inspected<'_>| {
        let mut text = Vec::new();
        print(input.path(), shader, &mut text).map(|()| text)
    };
    inspector.each(&inputs, print, |_, outcome| {
        if let Some(text) = report.count(outcome) {
            if !args.json && report.done() > 1 {
                report.out().push(b'\n');
            }
            report.out().extend_from_slice(&text);
        }
        report.tick()
    });
    close(args, &inputs, report)
}

fn close(args: &Args, inputs: &Inputs, report: &mut Report) -> Result<Status> {
    if !inputs.files().iter().all(Input::is_named) {
        report.close_with(&[(report.done(), "read")]);
    }
    report.expect_containers(&args.operands).map(|()| Status::Success)
}

pub fn summary(args: &Args, inspector: &Inspector, report: &mut Report) -> Result<Status> {
    let inputs = Inputs::expand(&args.operands);
    let mut summary = Summary::default();
    report.start_on(&inputs, IfClosed::Stop);
    inspector.each(
        &inputs,
        |_, shader| Facts::of(shader),
        |input, outcome| {
            if let Some(facts) = report.count(outcome) {
                summary.add(input.path(), facts);
            }
            report.tick()
        },
    );
    match report.done() {
        0 => {}
        _ if args.json => report.json(&summary),
        _ => write!(report.out(), "{summary}")?,
    }
    close(args, &inputs, report)
}

#[derive(Serialize)]
struct CheckLine<'a> {
    path: Cow<'a, str>,
    diagnostics: &'a [Diagnostic],
}

pub fn check(args: &Args, inspector: &Inspector, report: &mut Report) -> Result<Status> {
    let inputs = Inputs::expand(&args.operands);
    let (mut errors, mut warnings) = (0, 0);
    report.start_on(&inputs, IfClosed::Finish);
    let print = |input: &Input, outcome: Result<_>| {
        // A file that cannot be read fails the gate in the same form as any other.
        let outcome = outcome
            .or_else(|error| Ok(Some(vec![Diagnostic::from_error(Rule::Structure, &error)])));
        if let Some(diagnostics) = report.count(outcome) {
            let count = diagnostics.iter().filter(|finding| finding.is_error()).count();
            (errors, warnings) = (errors + count, warnings + diagnostics.len() - count);
            if args.json {
                report.json(&CheckLine {
                    path: input.path().to_string_lossy(),
                    diagnostics: &diagnostics,
                });
            } else {
                diagnostics
                    .iter()
                    .for_each(|finding| report.line(&finding.in_file(input.path().display())));
            }
        }
        report.tick()
    };
    match (&args.verify_root_signature, args.check.as_deref().unwrap_or_default()) {
        (Some(file), _) => inspector.verify_root_signature(&inputs, &file.into(), print)?,
        (None, chosen) => {
            let rules = if chosen.is_empty() {
                Rules::standard()
            } else {
                chosen.iter().copied().collect()
            };
            inspector.check(
                &inputs,
                if args.shipping { rules.with(Rule::Shipping) } else { rules },
                print,
            );
        }
    }
    let plural = |count, one, many| (count, if count == 1 { one } else { many });
    report.close_with(&[
        (report.done(), "checked"),
        plural(errors, "error", "errors"),
        plural(warnings, "warning", "warnings"),
    ]);
    report.expect_containers(&args.operands)?;
    Ok(if errors > 0 { Status::Failure } else { Status::Success })
}

#[derive(Serialize)]
struct DiffLine<'a> {
    a: Option<Cow<'a, str>>,
    b: Option<Cow<'a, str>>,
    same: bool,
    differences: &'a [Difference],
}

pub fn diff(args: &Args, inspector: &Inspector, report: &mut Report) -> Result<Status> {
    let [first, second] = args.operands.as_slice() else {
        return Err(usage("--diff needs two operands"));
    };
    let (ignore, pairs) = (args.patterns(&args.ignore_section)?, inspect::pair(first, second)?);
    let mut different = 0;
    report.start(pairs.len(), IfClosed::Finish);
    inspect::compare(inspector, &pairs, &ignore, |pair, outcome| {
        let [a, b] =
            pair.each_ref().map(|input| input.as_ref().map(|input| input.path().to_string_lossy()));
        let comparison = report.count(outcome);
        let line = match &comparison {
            None => return report.tick(),
            Some(Comparison::OnlyInFirst) => DiffLine { a, b: None, same: false, differences: &[] },
            Some(Comparison::OnlyInSecond) => {
                DiffLine { a: None, b, same: false, differences: &[] }
            }
            Some(Comparison::Both(differences)) => {
                DiffLine { a, b, same: differences.is_empty(), differences }
            }
        };
        different += usize::from(!line.same);
        match (&line.a, &line.b) {
            _ if args.json => report.json(&line),
            (Some(a), Some(b)) if !line.same => {
                report.line(&Escaped(format_args!("{a} and {b} differ")));
                line.differences
                    .iter()
                    .for_each(|difference| report.line(&format_args!("  {difference}")));
            }
            (Some(only), None) => {
                report.line(&Escaped(format_args!("only in {}: {only}", first.display())))
            }
            (None, Some(only)) => {
                report.line(&Escaped(format_args!("only in {}: {only}", second.display())))
            }
            _ => {}
        }
        report.tick()
    });
    if first.is_dir() && second.is_dir() {
        report.close_with(&[(report.done() - different, "same"), (different, "different")]);
    }
    report.expect_containers(&args.operands)?;
    Ok(if different > 0 { Status::Different } else { Status::Success })
}

pub fn scan(args: &Args, batch: &Batch, report: &mut Report) -> Result<Status> {
    let scan =
        Scan { directory: args.out_dir.clone(), effect: args.effect(), batch: batch.clone() };
    let inputs = scan.inputs(&args.operands);
    let mut hits = 0;
    report.start_on(
        &inputs,
        if scan.directory.is_some() { IfClosed::Finish } else { IfClosed::Stop },
    );
    let print = |input: &Input, shader: &Inspected<'_>| {
        let (listing, mut text) = (Listing { path: input.path(), shader }, Vec::new());
        match args.json {
            true => write_json(&mut text, &listing.json_with_offset()?),
            false => writeln!(text, "{}", listing.line())?,
        }
        Ok(text)
    };
    scan.run(&inputs, print, |_, found| {
        match found {
            Ok(Found::Hit(text)) => {
                hits += 1;
                report.out().extend_from_slice(&text);
            }
            ended => drop(report.count(ended.map(Some))),
        }
        report.tick()
    })?;
    report.close_with(&[(report.done(), "scanned"), (hits, "found")]);
    if hits > 0 { Ok(Status::Success) } else { Err(nothing_found(&args.operands)) }
}
