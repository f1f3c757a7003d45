#include "ui/shell/TimesMenu.h"

#include "ui/shell/ChoiceMenu.h"
#include "ui/widgets/Times.h"

namespace pipewright {

QMenu *addTimesMenu(QMenu *parent, QSettings &settings)
{
    // In the order of DisplayZone.
    const ChoiceSetting setting{"times",
                                {{"local", QMenu::tr("&Local time")}, {"utc", QMenu::tr("&UTC")}}};
    const auto apply = [setting, &settings] {
        ZoneSwitch::instance().choose(DisplayZone(setting.chosenIn(settings)));
    };
    apply();
    return setting.addMenu(parent, QMenu::tr("Ti&mes"), settings, apply);
}

} // namespace pipewright
