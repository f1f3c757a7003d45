#include "models/plans/repair/Surveyor.h"

#include "models/plans/repair/PipeBinding.h"
#include "models/rest/Absence.h"
#include "models/snowflake/CopyRewriting.h"
#include <map>

namespace pipewright {
namespace {

ChunkSink<FileLoad> appendTo(QList<FileLoad> &loads)
{
    return [&loads](const QList<FileLoad> &more) { loads += more; };
}

/// Whether the step sent files for this pipe, or into its table from the same place.
bool concerns(const Step &step, const Survey &survey)
{
    if (const auto *insert = std::get_if<InsertFilesStep>(&step.action))
        return insert->pipe == survey.pipe().name;
    return step.isWrite() && step.target() && step.target()->pipe == survey.pipe().name
           && step.target()->table == survey.bound.table.name;
}

void addJournal(Survey &survey, const QList<Plan> &plans, const QString &exceptPlan)
{
    for (const Plan &plan : plans) {
        for (const Step &step : plan.steps) {
            if (step.target() && step.target()->table == survey.bound.table.name)
                survey.seenEmptyAt = std::max(survey.seenEmptyAt, step.target()->tableEmptyAt);
            if (!step.sentAt || !concerns(step, survey))
                continue;
            for (const FileOutcome &file : step.files) {
                if (file.wasCopied && isSettled(file.status))
                    survey.journaledCopies << FileLoad{.path = file.path,
                                                       .status = file.status,
                                                       .rows = file.rows,
                                                       .loadedAt = step.sentAt,
                                                       .error = makeLoadError({file.note})};
                else if (file.wasSent && plan.id != exceptPlan
                         && step.sentAt >= survey.pipe().createdAt.value_or(Instant()) - 1s)
                    survey.dispatches << Dispatch{file.path, *step.sentAt};
            }
        }
    }
}

Async<void> addListing(Account account, Survey *survey, CancelToken cancel)
{
    const StagePath source = *survey->pipe().source();
    const Result<Stage> stage = co_await account.stage(source.stage, cancel);
    if (!stage)
        co_return fail(stage.error());
    survey->stage = *stage;
    const QString start = survey->location() + survey->prefix;
    const ChunkSink<StagedFile> keep = [survey, &start](const QList<StagedFile> &files) {
        const qsizetype length = survey->location().size();
        const QString top = survey->stage.listingPrefix();
        for (const StagedFile &file : files) {
            if (const QString name = file.path.contains("://") ? file.path : top + file.path;
                name.startsWith(start))
                survey->files << StagedFile{name.mid(length), file.bytes, file.modifiedAt};
        }
    };
    const QString folder = stage->listingPrefix();
    const QString path = start.startsWith(folder) ? start.mid(folder.size()) : QString();
    co_return co_await account.listFiles(*stage, path, keep, cancel);
}

Async<RowsByFile> readWitness(Account account, BoundPipe bound, CancelToken cancel)
{
    const std::optional<ColumnRef> column = fileNameColumn(bound.pipe.definition);
    if (!column)
        co_return invalid("This pipe does not put METADATA$FILENAME into a column.");
    if (const auto *name = std::get_if<Identifier>(&*column))
        co_return co_await account.rowsByFile(bound.table.name, *name, cancel);
    const Result<TablePreview> table = co_await account.previewTable(bound.table.name, 0, cancel);
    if (!table)
        co_return fail(table.error());
    const Identifier name(table->columns.value(std::get<qsizetype>(*column)));
    co_return co_await account.rowsByFile(bound.table.name, name, cancel);
}

Result<QHash<ObjectName, PlannedPause>> pausesIn(const QList<Plan> &plans)
{
    // By time, since a plan that was resumed may have steps later than a newer plan's.
    std::multimap<Instant, std::pair<ObjectName, std::optional<PauseSetting>>> changes;
    for (const Plan &plan : plans) {
        for (const Step &step : plan.steps) {
            const auto *sql = std::get_if<SqlStep>(&step.action);
            if (!sql || !sql->effect || !step.sentAt
                || (step.state != Step::State::Done
                    && (step.state != Step::State::Unknown || !sql->pausedFrom)))
                continue;
            if (const auto *set = std::get_if<PipePauseIs>(&*sql->effect))
                changes.insert({*step.sentAt, {set->pipe, sql->pausedFrom}});
            else if (const auto *paused = std::get_if<PipePaused>(&*sql->effect))
                changes.insert({*step.sentAt, {paused->pipe, std::nullopt}});
        }
    }
    QHash<ObjectName, PlannedPause> pauses;
    for (const auto &[at, change] : changes) {
        if (change.second)
            pauses.insert(change.first, {*change.second, at});
        else
            pauses.remove(change.first);
    }
    return pauses;
}

/// Its parts would be of different times, and none need still hold.
Result<void> checkUnbroken(const Transport &transport, Instant began)
{
    if (wasAwaySince(transport, began))
        return fail(Error::Kind::Network,
                    "This computer was asleep or held up while the pipe's files were being read.",
                    "Try again.");
    return {};
}

SharedInventory judged(Survey survey)
{
    auto inventory = std::make_shared<Inventory>(Inventory{std::move(survey)});
    inventory->files = judgeFiles(inventory->survey);
    inventory->positions.reserve(inventory->files.size());
    for (qsizetype index = 0; index < inventory->files.size(); ++index)
        inventory->positions.insert(inventory->files.at(index).file.path, index);
    inventory->hasWitnessColumn = fileNameColumn(inventory->survey.pipe().definition).has_value();
    return inventory;
}

} // namespace

Surveyor::Surveyor(Account account, PlanStore store, const Profile &profile,
                   const Services &services, QString exceptPlan)
    : m_account(std::move(account)), m_store(std::move(store)), m_hasKey(profile.hasKey()),
      m_waived(services.waivedGuards), m_exceptPlan(std::move(exceptPlan))
{}

Async<Survey> Surveyor::begin(RepairTarget target, CancelToken cancel) const
{
    const Surveyor self = *this;
    const Result<BoundPipe> bound = co_await bindPipe(m_account, target, cancel);
    if (!bound)
        co_return fail(bound.error());
    Survey survey{.now = self.m_account.transport()->serverNow(),
                  .bound = *bound,
                  .stage = {bound->copy().source->stage},
                  .prefix = target.prefix,
                  .hasKey = self.m_hasKey,
                  .waived = self.m_waived};
    const Result<PipeStatus> status = co_await self.m_account.pipeStatus(target.pipe, cancel);
    if (status)
        survey.status = *status;
    else if (status.error().kind != Error::Kind::Denied)
        co_return fail(status.error());
    co_return survey;
}

// The caller keeps this surveyor and the survey alive.
Async<void> Surveyor::addHistory(Survey *survey, CancelToken cancel) const
{
    constexpr int mostPages = 5;
    const Pipe pipe = survey->pipe();
    const TableFacts table = survey->bound.table;
    const Instant reach = survey->now - accountUsageReach + 1h;

    QList<FileLoad> viewLoads;
    const AccountHistory year{.since =
                                  std::max(reach, table.createdAt.value_or(reach) - historyReach),
                              .table = table.name};
    const TableHistory fortnight{table.name, historyReach};
    auto viewing = m_account.copyHistory(year, appendTo(viewLoads), cancel);
    auto living = m_account.copyHistory(fortnight, appendTo(survey->liveLoads), cancel);
    if (m_hasKey) {
        const Instant since =
            std::max(survey->now - historyReach + 1h, pipe.createdAt.value_or(Instant()));
        if (const auto reported =
                co_await m_account.snowpipe().loadHistoryScan(pipe.name, since, cancel, mostPages))
            survey->reportedLoads = *reported;
    }
    const Result<void> viewed = co_await viewing;
    const Result<void> lived = co_await living;
    if (!lived || (!viewed && !viewed.error().isSqlVerdict))
        co_return lived ? viewed : lived;
    if (viewed)
        survey->viewLoads = viewLoads;

    // After the history, so that it cannot explain more rows than were counted.
    const Result<TableFacts> counted = co_await readTable(m_account, table.name, cancel);
    const Result<std::optional<Handover>> handover = co_await m_store.handover(pipe.name);
    const Result<QList<Plan>> plans =
        co_await m_store.list(m_account.transport()->clock()->now() - historyReach, -1);
    if (!counted || !handover || !plans)
        co_return fail(!counted ? counted.error() : !handover ? handover.error() : plans.error());
    survey->bound.table = *counted;
    survey->handover = *handover;
    const auto add = [&] { addJournal(*survey, *plans, m_exceptPlan); };
    auto adding = onWorker(add);
    co_await adding;

    // A replacement meanwhile would have emptied the history that was just read.
    const Result<Pipe> still = co_await m_account.pipe(pipe.name, cancel);
    if (still && still->createdAt != pipe.createdAt)
        co_return fail(Error::Kind::Rejected,
                       "The pipe was replaced while its files were being read.");
    co_return still.map([](const Pipe &) {});
}

Async<Survey> Surveyor::takeHistory(RepairTarget target, CancelToken cancel) const
{
    const Surveyor self = *this;
    const Transport &transport = *self.m_account.transport();
    const Instant began = transport.clock()->now();
    Result<Survey> survey = co_await self.begin(target, cancel);
    if (!survey)
        co_return survey;
    const Result<void> read = co_await self.addHistory(&*survey, cancel);
    co_return read.and_then([&] { return checkUnbroken(transport, began); }).map([&] {
        return *survey;
    });
}

Async<SharedInventory> Surveyor::take(RepairTarget target, CancelToken cancel) const
{
    const Surveyor self = *this;
    const Transport &transport = *self.m_account.transport();
    const Instant began = transport.clock()->now();
    Result<Survey> survey = co_await self.begin(target, cancel);
    if (!survey)
        co_return fail(survey.error());
    Result<void> read = co_await addListing(self.m_account, &*survey, cancel);
    if (read)
        read = co_await self.addHistory(&*survey, cancel);
    if (read && target.usesWitness) {
        const Result<RowsByFile> witness =
            co_await readWitness(self.m_account, survey->bound, cancel);
        read = witness.map([&](const RowsByFile &rows) { survey->witness = rows; });
    }
    if (read)
        read = checkUnbroken(transport, began);
    if (!read)
        co_return fail(read.error());
    const auto judge = [&survey] { return judged(std::move(*survey)); };
    auto judging = onWorker(judge);
    co_return co_await judging;
}

Async<QHash<ObjectName, PlannedPause>> Surveyor::plannedPauses() const
{
    return andThen(m_store.list(m_account.transport()->clock()->now() - PlanStore::keptFor, -1),
                   pausesIn);
}

} // namespace pipewright
