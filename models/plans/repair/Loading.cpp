#include "models/plans/repair/Loading.h"

#include "models/base/Format.h"
#include "models/plans/FileStepRunner.h"
#include "models/plans/StepRunner.h"
#include "models/plans/repair/Settling.h"
#include "models/rest/Absence.h"
#include "models/snowflake/CopyRewriting.h"

namespace pipewright {
namespace {

/// A survey serves the load steps that follow it for this long.
constexpr Duration inventoryLifetime = 2min;

Async<SharedInventory> currentInventory(StepContext *context, LoadStep load, QString planId)
{
    const bool isCopy = load.batch.way == Batch::Way::Copy;
    const SharedInventory &held = context->inventory;
    if (held && held->survey.pipe().name == load.target.pipe
        && (context->isInventorySettled || !isCopy)
        && context->account.transport()->serverNow() - context->inventoryTakenAt
               < inventoryLifetime)
        co_return SharedInventory(held);
    co_return co_await retakeInventory(context, load.target, planId, isCopy);
}

/// Why the file is no longer to be sent, if so.
std::optional<FileOutcome> leftOut(const Choice &chosen, const Inventory &inventory, Route route,
                                   Instant now)
{
    const auto outcome = [&](FileStatus status, const QString &note) {
        return FileOutcome{.path = chosen.path, .status = status, .note = note, .wasSent = false};
    };
    const FileVerdict *file = inventory.find(chosen.path);
    if (inventory.survey.waived.contains(Guard::Recheck))
        return std::nullopt;
    if (!file)
        return outcome(FileStatus::Skipped, "It is no longer staged.");
    if (file->verdict == Verdict::Loaded)
        return outcome(FileStatus::Loaded, "It has loaded since: " + file->evidence());
    if (file->stagedAt() != chosen.stagedAt)
        return outcome(FileStatus::Skipped, "It has been staged again since the plan was made.");
    // The pipe may have it already, and a name in its queue is ignored. A COPY waits for the queue.
    const bool isStillMissing = file->isAbsent && !file->load;
    if (file->verdict != chosen.verdict && !isStillMissing)
        return outcome(
            FileStatus::Skipped,
            QString("It is now %1: %2").arg(verdictWord(file->verdict), file->evidence()));
    if (routeOf(*file, now) != route)
        return outcome(FileStatus::Skipped, "It now needs another route. Make the plan again.");
    return std::nullopt;
}

Result<void> checkRefreshBounds(const Inventory &inventory, const Batch &batch, Instant now)
{
    const QStringList allowed = batch.paths() + batch.riskyExtras;
    const QSet<QString> approved(allowed.begin(), allowed.end());
    for (const FileVerdict &file : inventory.files) {
        if (!file.isAbsent && refreshMayQueue(file, batch.scope, now)
            && !approved.contains(file.file.path)
            && !inventory.survey.waived.contains(Guard::BoundRefresh))
            return fail(
                Error::Kind::Rejected,
                QString("This refresh would now also queue %1, whose rows may be in the table.")
                    .arg(file.file.path),
                "Nothing was sent. Make the plan again.");
    }
    return {};
}

Step withCopyResult(const SharedInventory &inventory, const Batch &batch, Step step,
                    const Rows &rows)
{
    QHash<QString, FileLoad> loads;
    for (const FileLoad &load : parseCopyResult(rows).value_or(QList<FileLoad>()))
        loads.insert(load.path, load);
    qint64 loaded = 0;
    for (const Choice &file : batch.files) {
        const FileLoad load = loads.value(inventory->survey.location() + file.path);
        step.files << FileOutcome{.path = file.path,
                                  .status = load.status,
                                  .note = load.error ? load.error->text() : QString(),
                                  .rows = load.rows,
                                  .wasCopied = true};
        loaded += load.status == FileStatus::Loaded ? 1 : 0;
    }
    return done(
        step,
        QString("Loaded %1 of %2.").arg(formatCount(loaded), countOf(batch.files.size(), "file")));
}

Step withRefreshResult(const Batch &batch, Step step, const Rows &rows)
{
    QSet<QString> queued;
    for (const QString &path : parseRefreshedFiles(rows).value_or(QStringList()))
        queued << comparablePath(path);
    const QString detail = QString("Queued %1.").arg(countOf(queued.size(), "file"));
    // The pipe leaves out a name that is in its queue already, so only history can tell the rest.
    for (const Choice &file : batch.files)
        step.files << FileOutcome{.path = file.path,
                                  .mayBeOlder = !queued.remove(comparablePath(file.path))};
    for (const QString &path : std::as_const(queued))
        step.files << FileOutcome{path};
    return done(step, detail);
}

Task<Step> sendBatch(StepContext *context, Step step, Batch batch, SharedInventory inventory,
                     bool isResend)
{
    const Pipe &pipe = inventory->survey.pipe();
    if (batch.way == Batch::Way::Rest) {
        Step insert = step;
        insert.action = InsertFilesStep{pipe.name, batch.paths(), pipe.createdAt};
        const Step noUpload;
        insert = co_await runInsert(context, insert, noUpload, isResend);
        insert.files = step.files + insert.files;
        insert.action = step.action;
        co_return insert;
    }
    const Condition samePipe = PipeUnchanged{pipe.name, pipe.createdAt};
    const Transport &transport = *context->account.transport();
    const Instant began = transport.clock()->now();
    Result<void> safe;
    if (batch.way == Batch::Way::Refresh)
        safe = checkRefreshBounds(*inventory, batch, transport.serverNow());
    const Result<QString> same = co_await require(context->account, samePipe);
    if (safe && !same)
        safe = fail(same.error());
    if (safe && wasAwaySince(transport, began))
        safe = wasAway();
    if (!safe)
        co_return heldBack(step, safe.error(), isResend);
    const SqlStep sql{loadStatement(inventory->survey, batch), inventory->survey.bound.home};
    const ResultReader read = batch.way == Batch::Way::Copy
                                  ? ResultReader(std::bind_front(withCopyResult, inventory, batch))
                                  : std::bind_front(withRefreshResult, batch);
    co_return co_await runSql(context->account, context->writer, step, sql, isResend, read);
}

} // namespace

Sql loadStatement(const Survey &survey, const Batch &batch)
{
    if (batch.way == Batch::Way::Rest)
        return {};
    if (batch.way == Batch::Way::Refresh)
        return sql::refreshPipe(survey.pipe().name, batch.scope);
    QStringList paths;
    for (const Choice &file : batch.files)
        paths << nameInCopy(survey, file.path);
    return copyOfFiles(survey.pipe().definition, survey.bound.copy(), paths);
}

Async<SharedInventory> retakeInventory(StepContext *context, RepairTarget target, QString planId,
                                       bool isForCopy)
{
    auto taking = isForCopy ? takeSettled(context, target, planId)
                            : surveyorOf(*context, planId).take(target, context->cancel);
    const Result<SharedInventory> inventory = co_await taking;
    context->inventory = inventory.value_or(nullptr);
    context->inventoryTakenAt = context->account.transport()->serverNow();
    context->isInventorySettled = isForCopy;
    co_return inventory;
}

Task<Step> loadBatch(StepContext *context, Step step, LoadStep load, QString planId, bool isResend)
{
    const Result<SharedInventory> inventory = co_await currentInventory(context, load, planId);
    if (!inventory)
        co_return heldBack(step, inventory.error(), isResend);
    const Instant now = context->account.transport()->serverNow();
    const Route route = load.batch.way == Batch::Way::Copy ? Route::Copy : Route::Pipe;
    const qsizetype approved = load.batch.files.size();
    load.batch.files.removeIf([&](const Choice &file) {
        const std::optional<FileOutcome> outcome = leftOut(file, **inventory, route, now);
        if (outcome)
            step.files << *outcome;
        return outcome.has_value();
    });
    if (load.batch.files.isEmpty())
        co_return done(step,
                       "Nothing was sent: no file is still as it was when the plan was made.");
    step = co_await sendBatch(context, step, load.batch, *inventory, isResend);
    if (approved > load.batch.files.size())
        step.detail += QString(" Left out %1 that had loaded or changed since.")
                           .arg(countOf(approved - load.batch.files.size(), "file"));
    co_return step;
}

} // namespace pipewright
