#include "models/workspace/Planner.h"

#include "models/plans/ObjectPlanners.h"
#include "models/plans/Resuming.h"
#include "models/rest/Reply.h"
#include "models/workspace/PipeListing.h"

namespace pipewright {
namespace {

using planners::PipeFacts;

Async<Plan> planCreatePipe(Account account, PipeDraft draft, CancelToken cancel)
{
    const Result<CopyDefinition> definition = planners::definitionOf(draft);
    if (!definition)
        co_return fail(definition.error());
    const Result<QList<Pipe>> pipes = co_await account.pipes(cancel);
    if (!pipes)
        co_return fail(pipes.error());
    const Result<QList<Stage>> stages = co_await account.stages(cancel);
    if (metTroubleOnTheWay(stages))
        co_return fail(stages.error());
    co_return planners::createPipe(draft, {*pipes, stages.value_or(QList<Stage>())});
}

Async<Plan> planDrop(PipeFactsReader reader, QList<ObjectName> names, CancelToken cancel)
{
    std::vector<Async<PipeFacts>> readings;
    for (const ObjectName &name : std::as_const(names))
        readings.push_back(reader.present(name, cancel));
    QList<PipeFacts> pipes;
    for (Async<PipeFacts> &reading : readings) {
        const Result<PipeFacts> facts = co_await reading;
        if (!facts)
            co_return fail(facts.error());
        pipes << *facts;
    }
    co_return planners::drop(pipes);
}

Async<Plan> planRefresh(Surveyor surveyor, Async<PipeFacts> reading, RefreshScope scope,
                        CancelToken cancel)
{
    Result<PipeFacts> facts = co_await reading;
    if (!facts)
        co_return fail(facts.error());
    if (facts->pipe.source()
        && facts->pipe.createdAt > scope.modifiedAfter.value_or(facts->now - refreshReach)) {
        // If its files cannot be judged, the plan warns without a count.
        const RepairTarget target{.pipe = facts->pipe.name, .prefix = scope.prefix};
        const Result<SharedInventory> inventory = co_await surveyor.take(target, cancel);
        if (metTroubleOnTheWay(inventory))
            co_return fail(inventory.error());
        if (inventory) {
            facts->mayDouble.emplace();
            for (const FileVerdict &file : (*inventory)->files) {
                if (!file.isAbsent && refreshMayQueue(file, scope, facts->now))
                    *facts->mayDouble << file.file.path;
            }
        }
    }
    co_return planners::refresh(*facts, scope);
}

Async<Plan> planResume(Account account, PlanStore store, QString id)
{
    Result<Plan> plan = co_await store.find(id);
    if (!plan)
        co_return plan;
    const Instant now = account.transport()->clock()->now();
    if (const Result<void> possible = checkResumable(*plan, now); !possible)
        co_return fail(possible.error());
    for (Step &step : plan->steps) {
        const auto *sql = std::get_if<SqlStep>(&step.action);
        const bool isInDoubt = step.state == Step::State::Unknown
                               || (step.state == Step::State::Waiting && !step.requestId.isEmpty());
        if (!sql || !sql->effect || !isInDoubt)
            continue;
        const Result<Observation> seen = co_await observe(account, *sql->effect);
        if (!seen)
            co_return fail(seen.error());
        if (seen->holds) {
            step.state = Step::State::Done;
            step.detail = "It had been applied. " + seen->found;
            step.error.reset();
        }
    }
    if (hasStepsLeft(*plan))
        co_return resumed(*plan, now);
    plan->state = Plan::State::Planned; // running it only records what was found
    co_return plan;
}

} // namespace

Async<Plan> planTruncate(Account account, ObjectName table, CancelToken cancel)
{
    const Result<QList<TableFacts>> found =
        co_await account.tablesNamed(table.name, table.schemaName(), cancel);
    Result<QList<Pipe>> pipes = co_await account.pipes(cancel);
    if (!found || !pipes)
        co_return fail(found ? pipes.error() : found.error());
    if (found->isEmpty())
        co_return fail(Error::Kind::NotFound,
                       QString("There is no table %1 that this role can see.").arg(table.sql()));
    pipes->removeIf([&](const Pipe &pipe) { return pipe.table() != table; });
    const Need need{"TRUNCATE", table};
    const Result<void> held = co_await account.checkPrivilege(need, cancel);
    co_return held.map([&] { return planners::truncate(found->first(), *pipes); });
}

Planner::Planner(Surveyor surveyor, PipeFactsReader pipes)
    : m_surveyor(std::move(surveyor)), m_pipes(std::move(pipes))
{}

Async<Plan> Planner::createPipe(const PipeDraft &draft, const CancelToken &cancel) const
{
    return planCreatePipe(m_surveyor.account(), draft, cancel);
}

Async<Plan> Planner::setPaused(const QList<ObjectName> &pipes, bool paused) const
{
    return ready(planners::setPaused(pipes, paused));
}

Async<Plan> Planner::comment(const ObjectName &pipe, const QString &text) const
{
    return ready(planners::comment(pipe, text));
}

Async<Plan> Planner::setErrorIntegration(const QList<Pipe> &pipes,
                                         const Identifier &integration) const
{
    return ready(planners::setErrorIntegration(pipes, integration));
}

Async<Plan> Planner::drop(const QList<ObjectName> &pipes, const CancelToken &cancel) const
{
    return planDrop(m_pipes, pipes, cancel);
}

Async<Plan> Planner::refresh(const ObjectName &pipe, const RefreshScope &scope,
                             const CancelToken &cancel) const
{
    return planRefresh(m_surveyor, m_pipes.withPast(pipe, false, cancel), scope, cancel);
}

Async<Plan> Planner::createStage(const StageDraft &draft) const
{
    return ready(planners::createStage(draft));
}

Async<Plan> Planner::alterFileFormat(const ObjectName &format, const QString &options,
                                     const CancelToken &cancel) const
{
    return andThen(everyPipe(m_surveyor.account(), cancel), [format, options](QList<Pipe> pipes) {
        pipes.removeIf(
            [&](const Pipe &pipe) { return !pipe.copy || pipe.copy->fileFormat != format; });
        return planners::alterFileFormat(format, options, pipes);
    });
}

Async<Plan> Planner::resume(const QString &id) const
{
    return planResume(m_surveyor.account(), m_surveyor.store(), id);
}

} // namespace pipewright
