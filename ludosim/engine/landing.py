"""Where a move ends: on its target, or elsewhere after a jump, a repulse or a capture."""

from ludosim.engine.batch import Batch
from ludosim.engine.captures import AFTER_JUMP, AT_TARGET, find_victims, would_capture
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.squares import jump_from
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import Lanes, where


@inlined
def aim(rules: Rulebook, batch: Batch, source: Lanes, target: Lanes) -> Lanes:
    """Where a move would end, before it is made. This also fills `batch.victim` and `batch.repelled`."""
    batch.repelled = find_victims(rules, batch, AT_TARGET, source, target)
    if not rules.diverts:
        return target
    end = target
    if rules.jumps:
        carried_to = jump_from(rules, target)
        batch.repelled |= find_victims(rules, batch, AFTER_JUMP, target, carried_to)
        end = where(carried_to != 0, carried_to, target)
    if rules.captor_goes_home:
        end = where(would_capture(rules, batch), rules.home, end)
    return where(batch.repelled, rules.captured_to, end)
