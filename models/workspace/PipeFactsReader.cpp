#include "models/workspace/PipeFactsReader.h"

#include "models/plans/PlanFiles.h"
#include "models/rest/Reply.h"

namespace pipewright {
namespace {

using planners::PipeFacts;

bool wasDropped(const QList<Plan> &plans, const ObjectName &pipe)
{
    for (const Plan &plan : plans) {
        for (const Step &step : plan.steps) {
            const auto *sql = std::get_if<SqlStep>(&step.action);
            const auto *effect =
                sql && sql->effect ? std::get_if<PipeExists>(&*sql->effect) : nullptr;
            const auto *replace = std::get_if<ReplaceStep>(&step.action);
            if (((effect && effect->pipe == pipe && !effect->exists)
                 || (replace && replace->target.pipe == pipe))
                && (step.state == Step::State::Done || step.state == Step::State::Unknown))
                return true;
        }
    }
    return false;
}

Async<PipeFacts> readFacts(Account account, ObjectName name, CancelToken cancel)
{
    auto readingStatus = account.pipeStatus(name, cancel);
    const Result<Pipe> pipe = co_await account.pipe(name, cancel);
    const Result<PipeStatus> status = co_await readingStatus;
    if (!pipe || metTroubleOnTheWay(status))
        co_return fail(pipe ? status.error() : pipe.error());
    co_return PipeFacts{*pipe, status ? std::optional(*status) : std::nullopt,
                        account.transport()->serverNow()};
}

/// A file that is still queued is in no history, but we know of our own.
void addSentNames(QSet<QString> &names, const QList<Plan> &plans, const Pipe &pipe)
{
    for (const Plan &plan : plans) {
        for (const FileGroup &group : FileGroup::allOf(plan)) {
            const InsertFilesStep *insert = group.insert();
            if (!insert || insert->pipe != pipe.name || insert->pipeCreatedAt != pipe.createdAt)
                continue;
            for (const FileOutcome &file : group.insertStep()->files) {
                if (file.wasSent && file.status != FileStatus::Skipped
                    && file.status != FileStatus::Unknown)
                    names << comparablePath(file.path);
            }
        }
    }
}

} // namespace

PipeFactsReader::PipeFactsReader(Account account, PlanStore store)
    : m_account(std::move(account)), m_store(std::move(store))
{}

Async<PipeFacts> PipeFactsReader::present(const ObjectName &pipe, const CancelToken &cancel) const
{
    return readFacts(m_account, pipe, cancel);
}

Async<PipeFacts> PipeFactsReader::withPast(ObjectName pipe, bool withSeenNames,
                                           CancelToken cancel) const
{
    const PipeFactsReader self = *this;
    Result<PipeFacts> facts = co_await present(pipe, cancel);
    if (!facts)
        co_return facts;
    const Instant since = self.m_account.transport()->clock()->now() - historyReach;
    const Result<QList<Plan>> plans = co_await self.m_store.list(since, -1);
    if (!plans)
        co_return fail(plans.error());
    facts->hadPredecessor = wasDropped(*plans, pipe);
    if (withSeenNames && !facts->pipe.isStreaming()) {
        facts->seen = co_await self.scanNames(facts->pipe, cancel);
        const auto add = [&] { addSentNames(facts->seen.names, *plans, facts->pipe); };
        auto adding = onWorker(add);
        co_await adding;
    }
    co_return facts;
}

Task<planners::SeenNames> PipeFactsReader::scanNames(Pipe pipe, CancelToken cancel) const
{
    constexpr int mostPages = 5;

    const Instant now = m_account.transport()->serverNow();
    const Instant forgotten =
        std::max(now - historyReach + 1min, pipe.createdAt.value_or(Instant()));
    Scanned scanned = m_scanned->value(pipe.name);
    if (scanned.pipeCreatedAt != pipe.createdAt)
        scanned = {pipe.createdAt};
    const Instant since = std::max(forgotten, scanned.until.value_or(forgotten) - historyLag);
    const Result<QList<FileLoad>> loads =
        co_await m_account.snowpipe().loadHistoryScan(pipe.name, since, cancel, mostPages);
    for (const FileLoad &load : loads.value_or(QList<FileLoad>()))
        scanned.receivedAt.insert(comparablePath(load.path), load.receivedAt.value_or(now));
    scanned.receivedAt.removeIf([&](const auto &entry) { return entry.value() < forgotten; });
    // A history that is too long to read will be no shorter next time.
    if (loads || loads.error().kind == Error::Kind::Invalid) {
        scanned.until = now;
        scanned.gap = loads ? scanned.gap : loads.error().message;
    }
    m_scanned->insert(pipe.name, scanned);
    co_return planners::SeenNames{{scanned.receivedAt.keyBegin(), scanned.receivedAt.keyEnd()},
                                  loads ? scanned.gap : loads.error().message};
}

} // namespace pipewright
