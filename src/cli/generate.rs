//! The man page and shell completions.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::args::{Args, EXAMPLES, EXIT_STATUS, Generate, NOTES};

pub fn generate(what: Generate, out: &mut Vec<u8>) -> io::Result<()> {
    let shell = match what {
        Generate::Man => return man_page(out),
        Generate::Bash => Shell::Bash,
        Generate::Zsh => Shell::Zsh,
        Generate::Fish => Shell::Fish,
        Generate::Powershell => Shell::PowerShell,
    };
    clap_complete::generate(shell, &mut Args::command(), "dxobjcopy", out);
    Ok(())
}

fn man_page(out: &mut dyn Write) -> io::Result<()> {
    let mut command = Args::command();
    let mut synopsis = Roff::new();
    synopsis.control("SH", ["SYNOPSIS"]).control("nf", []);
    for line in command.render_usage().to_string().trim_start_matches("Usage:").lines() {
        synopsis.text([roman(line.trim())]);
    }
    synopsis.control("fi", []);

    let mut rest = Roff::new();
    rest.control("SH", ["NOTES"]);
    for note in NOTES {
        rest.control("PP", []).text([roman(*note)]);
    }
    rest.control("SH", ["EXAMPLES"]);
    for (what, example) in EXAMPLES {
        rest.control("TP", []).text([roman(*what)]).text([bold(*example)]);
    }
    rest.control("SH", ["EXIT STATUS"]);
    for (code, meaning) in EXIT_STATUS {
        rest.control("TP", []).text([bold(*code)]).text([roman(*meaning)]);
    }

    let man = Man::new(command);
    man.render_title(out)?;
    man.render_name_section(out)?;
    synopsis.to_writer(out)?;
    man.render_description_section(out)?;
    man.render_options_section(out)?;
    rest.to_writer(out)
}
