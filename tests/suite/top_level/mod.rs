#[cfg(target_os = "linux")]
mod losses;
mod modules;
mod pipes;
mod saved_files;
mod sizes;
#[cfg(unix)]
mod terminal;
mod transcripts;
