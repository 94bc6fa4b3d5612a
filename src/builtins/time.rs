//! Time and memory. `stdlib/system/statistics.pl` puts these in the forms that programs ask for.

use std::time::Duration;

use super::text::atoms::give_number;
use crate::error::Stop;
use crate::machine::{Arguments, Builtin, Machine, Outcome};
use crate::term::{Cell, Number};

pub const BUILTINS: &[Builtin] = functions! {
    Effect "get_time(-Seconds)" => |m, a| give_seconds(m, a[0], m.world.clock.since_epoch()),
        "Seconds have passed since 1970 began.";
    Effect "sleep(+Seconds)" => sleep,
        "Waits.";
    Effect "$usage(-Processor, -Wall, -Bytes)" => usage,
        "The seconds of processor time and of real time so far, and the memory in use.";
};

pub fn give_seconds(machine: &mut Machine, term: Cell, duration: Duration) -> Outcome {
    give_number(machine, term, Some(Number::Float(duration.as_secs_f64())))
}

/// How long an interrupt may go unnoticed.
const NAP: f64 = 0.01;

fn sleep(machine: &mut Machine, &[seconds, ..]: &Arguments) -> Outcome {
    let clock = machine.world.clock;
    let end = clock.elapsed().as_secs_f64() + machine.arithmetic.evaluate(&machine.heap, seconds)?.to_float();
    while let left @ 0.0.. = end - clock.elapsed().as_secs_f64() {
        if machine.is_interrupted() {
            return Err(Stop::Interrupt.into());
        }
        clock.sleep(Duration::from_secs_f64(left.min(NAP)));
    }
    Ok(true)
}

fn usage(machine: &mut Machine, &[processor, wall, bytes, ..]: &Arguments) -> Outcome {
    let clock = machine.world.clock;
    Ok(give_seconds(machine, processor, clock.processor_time())?
        && give_seconds(machine, wall, clock.elapsed())?
        && machine.unify(bytes, Cell::count(machine.memory_used())))
}
