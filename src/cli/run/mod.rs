//! Runs the chosen mode and hands its results to the report.

mod copy;
mod read;

use dxobjcopy::batch::Batch;
use dxobjcopy::inspect::Inspector;

use super::args::Args;
use super::modes::Mode;
use super::report::Report;
use super::signals::Signals;
use super::{Status, generate};

pub fn run(mode: Mode, args: &Args, report: &mut Report) -> anyhow::Result<Status> {
    // The modes that only read have nothing to clean up.
    let signals = matches!(mode, Mode::Copy | Mode::Scan).then(Signals::catch).transpose()?;
    let batch = Batch {
        jobs: args.jobs,
        cancel: signals.as_ref().map(|signals| signals.cancel.clone()).unwrap_or_default(),
    };
    let inspector = Inspector { batch, document: args.docnum };
    let verdict = match mode {
        Mode::Copy => copy::copy(args, &inspector.batch, report),
        Mode::Scan => read::scan(args, &inspector.batch, report),
        Mode::List => read::list(args, &inspector, report),
        Mode::Show => read::show(args, &inspector, report),
        Mode::Summary => read::summary(args, &inspector, report),
        Mode::Check | Mode::VerifyRootSignature => read::check(args, &inspector, report),
        Mode::Diff => read::diff(args, &inspector, report),
        Mode::Generate => {
            args.generate.map(|what| generate::generate(what, report.out())).transpose()?;
            Ok(Status::Success)
        }
    };
    let status = report.finish(*verdict.as_ref().unwrap_or(&Status::Failure));
    if let Some(signals) = signals.filter(|signals| signals.cancel.is_requested()) {
        report.error(&"interrupted; each file is wholly old or wholly new");
        signals.pass_on()?;
    }
    Ok(verdict.and(status)?)
}
