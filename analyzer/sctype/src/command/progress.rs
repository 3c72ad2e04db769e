//! A status line on the terminal, for runs that take over a second.

use std::{
    io::{self, IsTerminal, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use sctype::Stage;

const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);

/// Shows the stages that `work` sends, until it drops the sender.
pub fn show<T>(work: impl FnOnce(Option<Sender<Stage>>) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(None);
    }
    let (sender, stages) = mpsc::channel();
    thread::scope(|scope| {
        // Progress that cannot be written is no reason to stop.
        scope.spawn(move || draw(&stages, DELAY, &mut io::stderr()).ok());
        work(Some(sender))
    })
}

fn draw(stages: &Receiver<Stage>, delay: Duration, terminal: &mut impl Write) -> io::Result<()> {
    let started = Instant::now();
    let mut stage = Stage::Reading;
    let mut width = 0;
    loop {
        match stages.recv_timeout(REFRESH) {
            Ok(next) => stage = next,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if width == 0 => return Ok(()),
            Err(RecvTimeoutError::Disconnected) => return write!(terminal, "\r{:width$}\r", ""),
        }
        if started.elapsed() >= delay {
            let activity = match stage {
                Stage::Reading => "Reading the sources".to_owned(),
                Stage::Checking { files } => format!("Checking {files} files"),
            };
            let line = format!("{activity}, {:.1} s", started.elapsed().as_secs_f64());
            width = width.max(line.len());
            write!(terminal, "\r{line:width$}")?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(delay: Duration) -> String {
        let (sender, stages) = mpsc::channel();
        sender.send(Stage::Checking { files: 7 }).unwrap();
        drop(sender);
        let mut terminal = Vec::new();
        draw(&stages, delay, &mut terminal).unwrap();
        String::from_utf8(terminal).unwrap()
    }

    #[test]
    fn a_quick_run_shows_nothing() {
        assert_eq!(drawn(Duration::MAX), "");
    }

    #[test]
    fn a_slow_run_shows_its_stage_and_erases_it() {
        let output = drawn(Duration::ZERO);
        let ["", line, blank, ""] = output.split('\r').collect::<Vec<_>>()[..] else { panic!("{output:?}") };
        assert!(line.starts_with("Checking 7 files, "), "{line}");
        assert_eq!(blank, " ".repeat(line.len()));
    }
}
