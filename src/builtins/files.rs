//! Files and the environment. `stdlib/system/files.pl` has what can be built on these.

use std::io;
use std::path::PathBuf;

use super::text::{atomic, give, give_list};
use super::time::give_seconds;
use crate::arguments::{file_error, file_name};
use crate::error::Error;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::syntax::Quoted;
use crate::term::Cell;
use crate::world::System;

pub const BUILTINS: &[Builtin] = functions! {
    Effect "exists_file(+File)" =>
        |m, a| on(m, a[0], "access", |s, name| Ok(s.metadata(name).is_ok_and(|it| it.is_file()))),
        "File exists and is an ordinary file.";
    Effect "exists_directory(+Name)" =>
        |m, a| on(m, a[0], "access", |s, name| Ok(s.metadata(name).is_ok_and(|it| it.is_dir()))),
        "Name is a directory.";
    Effect "$is_writable(+File)" =>
        |m, a| on(m, a[0], "access", |s, name| Ok(!s.metadata(name)?.permissions().readonly())),
        "File is not marked as read-only.";
    Effect "size_file(+File, -Bytes)" => size_file,
        "File holds this many bytes.";
    Effect "time_file(+File, -Seconds)" => time_file,
        "File last changed this long after 1970 began.";
    Effect "delete_file(+File)" => |m, a| on(m, a[0], "delete", System::remove_file).map(|()| true),
        "Removes File.";
    Effect "rename_file(+Old, +New)" => rename_file,
        "Gives a file a new name.";
    Effect "make_directory(+Name)" => |m, a| on(m, a[0], "create", System::make_directory).map(|()| true),
        "Creates a directory.";
    Effect "delete_directory(+Name)" => |m, a| on(m, a[0], "delete", System::remove_directory).map(|()| true),
        "Removes an empty directory.";
    Effect "chdir(+Name)" => |m, a| on(m, a[0], "enter", System::change_directory).map(|()| true),
        "Changes the directory that relative file names start from.";
    Effect "$directory_entries(+Name, -Entries)" => directory_entries,
        "Entries are the names in a directory, in order.";
    Effect "$absolute_path(+Name, -Path)" => |m, a| give_path(m, a[0], a[1], |system, name| system.absolute(name)),
        "Path is Name from the root.";
    Effect "$link_target(+Name, -Target)" => |m, a| give_path(m, a[0], a[1], |system, name| system.link_target(name)),
        "Name is a symbolic link that holds Target.";
    Effect "$temporary_file(+Prefix, +Suffix, -Path)" => temporary_file,
        "Creates an empty file with a new name.";
    Effect "getenv(+Name, -Value)" => getenv,
        "The environment variable Name is set to Value.";
    Effect "setenv(+Name, +Value)" => |m, a| setenv(m, a[0], Some(a[1])),
        "Sets an environment variable, as getenv/2 sees it.";
    Effect "unsetenv(+Name)" => |m, a| setenv(m, a[0], None),
        "Removes an environment variable, as getenv/2 sees it.";
};

/// Does something to the file that a term names.
fn on<T>(
    machine: &mut Machine,
    file: Cell,
    action: &'static str,
    work: impl FnOnce(&mut System, &str) -> io::Result<T>,
) -> Result<T, Error> {
    let name = file_name(machine, file)?;
    machine
        .world
        .system()
        .and_then(|system| work(system, &name))
        .map_err(|error| file_error(&error, action, "file", file))
}

fn give_path(
    machine: &mut Machine,
    file: Cell,
    path: Cell,
    find: impl FnOnce(&mut System, &str) -> io::Result<PathBuf>,
) -> Outcome {
    let found = on(machine, file, "access", find)?;
    give(machine, path, &found.to_string_lossy(), Quoted::Atom)
}

fn size_file(machine: &mut Machine, &[file, size, ..]: &Arguments) -> Outcome {
    let bytes = on(machine, file, "access", |system, name| system.metadata(name))?.len();
    Ok(machine.unify(size, Cell::count(bytes as usize)))
}

fn time_file(machine: &mut Machine, &[file, time, ..]: &Arguments) -> Outcome {
    let changed = on(machine, file, "access", |system, name| system.metadata(name)?.modified())?;
    give_seconds(machine, time, changed.duration_since(std::time::UNIX_EPOCH).unwrap_or_default())
}

fn rename_file(machine: &mut Machine, &[old, new, ..]: &Arguments) -> Outcome {
    let new = file_name(machine, new)?;
    on(machine, old, "rename", |system, old| system.rename(old, &new)).map(|()| true)
}

fn directory_entries(machine: &mut Machine, &[directory, entries, ..]: &Arguments) -> Outcome {
    let names = on(machine, directory, "access", |system, name| system.entries(name))?;
    let names: Vec<Cell> = names.iter().map(|name| machine.atoms.intern(name).into()).collect();
    give_list(machine, entries, names)
}

fn temporary_file(machine: &mut Machine, &[prefix, suffix, path, ..]: &Arguments) -> Outcome {
    let suffix = atomic(machine, suffix)?.into_owned();
    give_path(machine, prefix, path, |system, prefix| system.temporary_file(prefix, &suffix))
}

fn environment(machine: &mut Machine, variable: Cell) -> Result<(String, &mut System), Error> {
    let name = atomic(machine, variable)?.into_owned();
    Ok((name, machine.world.system().map_err(|_| Error::permission("access", "environment", variable))?))
}

fn getenv(machine: &mut Machine, &[variable, value, ..]: &Arguments) -> Outcome {
    let (name, system) = environment(machine, variable)?;
    system.variable(&name).map_or(Ok(false), |text| give(machine, value, &text, Quoted::Atom))
}

fn setenv(machine: &mut Machine, variable: Cell, value: Option<Cell>) -> Outcome {
    let value = value.map(|value| atomic(machine, value).map(String::from)).transpose()?;
    let (name, system) = environment(machine, variable)?;
    system.set_variable(name, value);
    Ok(true)
}
