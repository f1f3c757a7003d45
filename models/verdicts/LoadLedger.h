#pragma once

#include "models/verdicts/Survey.h"
#include <QVarLengthArray>

namespace pipewright {

/// The loads of all of a survey's sources, each once and by file, and how far they can be trusted.
/// It points into the survey.
class LoadLedger
{
public:
    explicit LoadLedger(const Survey &survey);

    /// In no order.
    QVarLengthArray<const FileLoad *, 2> loadsOf(const QString &path) const;

    /// Every load into the table since then is here.
    Instant intactSince() const { return m_intactSince; }
    /// The same without the account view, which a later reader may lack.
    Instant liveIntactSince() const { return m_liveIntactSince; }
    /// The table holds no row that these loads do not explain, so nothing else can be doubled.
    bool explainsEveryRow() const { return m_explainsEveryRow; }
    /// The rows of loads up to then have been removed.
    std::optional<Instant> emptiedAfter() const { return m_emptiedAfter; }
    /// An earlier pipe of this name filled the table from another place.
    bool hasMoved() const { return m_hasMoved; }
    /// History gives an internal stage as `stages/<id>/`, and only the pipe's loads tell which id.
    bool isFromUnknownStage(const FileLoad &load) const;
    /// Why a file that was staged before intactSince() cannot be judged.
    const QString &gap() const { return m_gap; }

private:
    enum Source { Live = 1, View = 2, Saved = 4, Reported = 8, Journaled = 16 };

    struct Entry {
        const FileLoad *load;
        int sources;
        qsizetype previous; ///< Of the same file, or -1.
    };

    QString placeOf(const LoadOrigin &origin) const;
    QString keyOf(const FileLoad &load) const;
    void add(const QList<FileLoad> &loads, Source source);
    void findEmptying();
    qint64 rowsLoaded(const std::function<bool(const Entry &)> &counts) const;
    bool isFromFormerPlace(const FileLoad &load) const;
    bool isHandoverWhole() const;
    bool mayHideTruncate() const;
    void findReach();

    const Survey &m_survey;
    QString m_location;
    QString m_ownLocation; ///< As history spells it.
    std::vector<Entry> m_entries;
    QHash<QString, qsizetype> m_latest;
    Instant m_intactSince;
    Instant m_liveIntactSince;
    std::optional<Instant> m_emptiedAfter;
    bool m_explainsEveryRow = false;
    bool m_trustsHandover = false; ///< It belongs to this pipe or to the one just before it.
    bool m_hasMoved = false;
    QString m_gap;
};

/// How long history is given when nothing tells whether it has caught up.
constexpr Duration blindHistoryWait = 2min;

/// The pipe has taken files, and yet `status` does not name the last, as has been reported.
bool hidesLastFile(const Survey &survey, const PipeStatus &status);
/// Whether history has caught up with the last file that `status` says the pipe took.
bool showsLastFile(const Survey &survey, const PipeStatus &status);

} // namespace pipewright
