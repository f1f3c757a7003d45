#include "models/workspace/FilePlanner.h"

#include "models/base/Files.h"
#include "models/feeds/FeedDraft.h"
#include "models/plans/CommandLine.h"
#include "models/plans/IngestRules.h"
#include "models/plans/PlanBuilding.h"
#include "models/plans/PlanFiles.h"
#include "models/plans/UploadPlanners.h"
#include "models/rest/Reply.h"
#include "models/workspace/StagedPaths.h"

#include <QDir>

namespace pipewright {
namespace {

using planners::PipeFacts;
using planners::UploadFacts;

/// Each is one LIST, so a long list of paths is only sampled.
constexpr qsizetype pathsLookedUp = 20;

using Sighting = std::optional<StagedFile>;

/// None if it is not there. A failure leaves that unknown: a role may ingest without the right to
/// list the stage.
Async<Sighting> lookUpStaged(Account account, Stage stage, QString listedName, CancelToken cancel)
{
    if (!listedName.startsWith(stage.listingPrefix()))
        co_return invalid("It is outside the stage.");
    const QString path = listedName.mid(stage.listingPrefix().size());
    Sighting found;
    const ChunkSink<StagedFile> look = [&](const QList<StagedFile> &files) {
        if (const auto file = std::ranges::find(files, path, &StagedFile::path);
            file != files.end())
            found = *file;
    };
    const Result<void> listed = co_await account.listFiles(stage, path, look, cancel);
    co_return listed.map([&] { return found; });
}

Result<QStringList> relativePaths(const QStringList &typed, const QString &separator,
                                  const StagePath &source, const Stage &stage)
{
    QStringList paths;
    for (const QString &path : typed) {
        const Result<QString> relative = relativeToPipe(path, source, stage);
        if (!relative)
            return fail(relative.error());
        // `/a.csv` and `a.csv` would be two names to the pipe, and one file loaded twice.
        paths << (isFullPath(path) ? *relative : separator + comparablePath(path));
    }
    return paths;
}

Async<Plan> planIngest(Account account, PipeFactsReader pipes, ObjectName name, QStringList typed,
                       CancelToken cancel)
{
    const Result<PipeFacts> facts = co_await pipes.withPast(name, true, cancel);
    if (!facts)
        co_return fail(facts.error());
    const std::optional<StagePath> source = facts->pipe.source();
    if (!source && std::ranges::any_of(typed, isFullPath))
        co_return invalid("The pipe's location is unknown, so give paths relative to it.");
    if (!source)
        co_return planners::ingest(*facts, typed, QStringList());
    const Result<Stage> found = co_await account.stage(source->stage, cancel);
    if (metTroubleOnTheWay(found))
        co_return fail(found.error());
    const Stage stage = found.value_or(Stage{source->stage});

    // With FROM @stage/eu, the file eu/a.csv is `/a.csv`, unless `eu` is the start of its name.
    QString separator;
    const auto plain = std::ranges::find_if_not(std::as_const(typed), isFullPath);
    const QString location = stage.locationOf(source->path);
    if (plain != typed.cend() && !location.isEmpty() && !location.endsWith(u'/')) {
        const Result<Sighting> joined =
            co_await lookUpStaged(account, stage, location + *plain, cancel);
        if (metTroubleOnTheWay(joined))
            co_return fail(joined.error());
        separator = joined && *joined && !plain->startsWith(u'/') ? "" : "/";
    }
    const auto convert = [&] { return relativePaths(typed, separator, *source, stage); };
    auto converting = onWorker(convert);
    const Result<QStringList> paths = co_await converting;
    if (!paths)
        co_return fail(paths.error());

    std::vector<Async<Sighting>> lookups;
    QStringList sample = found ? paths->mid(0, pathsLookedUp) : QStringList();
    sample.removeIf([](const QString &path) { return path.isEmpty() || path.endsWith(u'/'); });
    for (const QString &path : std::as_const(sample))
        lookups.push_back(lookUpStaged(account, stage, location + path, cancel));
    QStringList missing;
    QStringList old;
    for (size_t i = 0; i < lookups.size(); ++i) {
        const Result<Sighting> staged = co_await lookups[i];
        if (metTroubleOnTheWay(staged))
            co_return fail(staged.error());
        const QString &path = sample.at(static_cast<qsizetype>(i));
        if (staged && !*staged)
            missing << path;
        else if (staged && planners::isBeforeMemory(**staged, *facts)
                 && !facts->seen.names.contains(comparablePath(path)))
            old << path;
    }
    const auto make = [&] { return planners::ingest(*facts, *paths, missing); };
    auto planning = onWorker(make);
    Result<Plan> plan = co_await planning;
    if (plan)
        planners::flag(*plan, old, planners::beforeMemoryWarning);
    co_return plan;
}

Async<UploadFacts> readUploadFacts(Account account, StagePath location, UploadDraft draft,
                                   CancelToken cancel)
{
    QStringList names;
    const auto find = [&] {
        Result<LocalFiles> found = findLocalFiles(draft.sources, cancel);
        for (qsizetype index = 0; found && index < found->files.size(); ++index) {
            LocalFile &file = found->files[index];
            file.compress = file.compress && draft.compress;
            names << file.stagedName() << file.twinName();
        }
        return found;
    };
    auto finding = onWorker(find);
    const Result<Stage> stage = co_await account.stage(location.stage, cancel);
    const Result<LocalFiles> local = co_await finding;
    if (!local || !stage)
        co_return fail(local ? stage.error() : local.error());
    const QString folder = asFolder(location.path);
    const Result<StagedByName> staged = co_await findStaged(account, *stage, folder, names, cancel);
    if (!staged)
        co_return fail(staged.error());
    co_return UploadFacts{*stage, folder, *local, *staged, draft.overwrite};
}

Async<Plan> planPut(Account account, StagePath folder, UploadDraft draft, CancelToken cancel)
{
    const Result<UploadFacts> upload = co_await readUploadFacts(account, folder, draft, cancel);
    const auto plan = [&] { return upload.and_then(planners::put); };
    auto planning = onWorker(plan);
    co_return co_await planning;
}

Async<Plan> planLocalIngest(Account account, PipeFactsReader pipes, ObjectName name,
                            UploadDraft draft, CancelToken cancel)
{
    const Result<PipeFacts> facts = co_await pipes.withPast(name, true, cancel);
    if (!facts)
        co_return fail(facts.error());
    const std::optional<StagePath> source = facts->pipe.source();
    if (!source)
        co_return invalid(
            QString(
                "%1 reads no stage that Pipewright can make out, so there is nowhere to upload to.")
                .arg(name.sql()));
    const Result<UploadFacts> upload = co_await readUploadFacts(account, *source, draft, cancel);
    const auto plan = [&] {
        return upload.and_then(std::bind_front(planners::ingestLocal, *facts));
    };
    auto planning = onWorker(plan);
    co_return co_await planning;
}

Command uploadingCommand(const char *verb, const QString &place, const UploadDraft &draft)
{
    Command command = Command(verb)
                          .add(place)
                          .flag("--overwrite", draft.overwrite)
                          .flag("--no-compress", !draft.compress);
    for (const LocalSource &source : draft.sources) {
        // Only a retry or a feed renames a file, and those have commands of their own.
        if (!source.name.isEmpty())
            return {};
        command.add(QDir().absoluteFilePath(expandHome(source.path)));
    }
    return command;
}

} // namespace

FilePlanner::FilePlanner(Account account, PipeFactsReader pipes, bool hasKey)
    : m_account(std::move(account)), m_pipes(std::move(pipes)), m_hasKey(hasKey)
{}

Async<Plan> FilePlanner::ingest(const ObjectName &pipe, const QStringList &paths,
                                const CancelToken &cancel) const
{
    return m_hasKey ? withCommand(planIngest(m_account, m_pipes, pipe, paths, cancel),
                                  Command("ingest").add(pipe.sql()).repeat("--staged", paths))
                    : ready(Result<Plan>(fail(ingestNeedsKey())));
}

Async<Plan> FilePlanner::ingestLocal(const ObjectName &pipe, const UploadDraft &draft,
                                     const CancelToken &cancel) const
{
    return m_hasKey ? withCommand(planLocalIngest(m_account, m_pipes, pipe, draft, cancel),
                                  uploadingCommand("ingest", pipe.sql(), draft))
                    : ready(Result<Plan>(fail(ingestNeedsKey())));
}

Async<Plan> FilePlanner::put(const StagePath &folder, const UploadDraft &draft,
                             const CancelToken &cancel) const
{
    return withCommand(planPut(m_account, folder, draft, cancel),
                       uploadingCommand("stage put", folder.text(), draft));
}

Async<Plan> FilePlanner::retry(const Plan &ended, const CancelToken &cancel) const
{
    const QList<FileGroup> groups = FileGroup::allOf(ended);
    QStringList paths;
    UploadDraft draft{.compress = false};
    for (const FileGroup &group : groups) {
        for (qsizetype index = 0; index < group.size(); ++index) {
            const FileOutcome outcome = group.outcome(index);
            if (!didNotGo(outcome))
                continue;
            paths << outcome.path;
            if (const UploadStep *upload = group.upload()) {
                const LocalFile &file = upload->batch.files[index];
                draft.sources << LocalSource{file.source, file.name, true};
                draft.compress = draft.compress || file.compress;
                draft.overwrite = upload->batch.overwrite;
            }
        }
    }
    if (paths.isEmpty())
        return ready(Result<Plan>(invalid("Every file of this plan went.")));
    const FileGroup &first = groups.first();
    return withCommand(!first.insert()  ? put(first.upload()->batch.folder, draft, cancel)
                       : first.upload() ? ingestLocal(first.insert()->pipe, draft, cancel)
                                        : ingest(first.insert()->pipe, paths, cancel),
                       Command("plan retry").add(ended.id));
}

Async<Plan> FilePlanner::remove(const Stage &stage, const QStringList &paths,
                                const QList<Pipe> &readers) const
{
    return ready(planners::removeFiles(stage, paths, readers));
}

Error ingestNeedsKey()
{
    return {
        .kind = Error::Kind::Invalid,
        .message =
            "Snowpipe REST, which ingests files by name, takes only a key pair, and this connection signs in without one.",
        .nextStep =
            "Refresh the pipe instead: that queues the files staged in the last 7 days, or those under a prefix. Or register a key and connect with it."};
}

} // namespace pipewright
