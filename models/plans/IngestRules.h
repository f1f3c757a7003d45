#pragma once

#include "models/plans/Planners.h"
#include "models/snowflake/PathPattern.h"

namespace pipewright::planners {

// What ingesting staged files and ingesting local ones have in common.

Result<void> checkPaths(const QStringList &paths);

/// A plan with no steps yet, and the warnings that the pipe itself earns.
Result<Plan> beginIngest(const PipeFacts &facts, qsizetype files);

/// None if the pipe has no pattern, or one that cannot be tried here.
std::optional<PathPattern> patternOf(const Pipe &pipe);

void flagOutsidePattern(Plan &plan, const Pipe &pipe, const QStringList &paths);

/// The pipe cannot know whether this file has loaded.
bool isBeforeMemory(const StagedFile &file, const PipeFacts &facts);

constexpr auto beforeMemoryWarning =
    "Staged earlier than this pipe can remember. If they were loaded then, they will load again";

Step queueingStep(const Pipe &pipe, const QStringList &paths, bool followsUpload);

} // namespace pipewright::planners
