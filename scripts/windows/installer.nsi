; The Windows installer. scripts/pack.py gives it APP, VERSION, ICON, TABLES and TARGET.
; It installs for one user, and so writes only under HKEY_CURRENT_USER and that user's folders.

!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode ; Wine for 64 bits alone cannot run the usual kind
!else
  Unicode true
!endif
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include "${TABLES}" ; the macro ForEachTable

!define CLASSES "Software\Classes"
!define KIND "ScaleLab.Table"
!define AS_AN_APP "${CLASSES}\Applications\ScaleLab.exe"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\ScaleLab"
!define OPEN '"$INSTDIR\ScaleLab.exe" "%1"'

Name ScaleLab
OutFile "${TARGET}"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "ScaleLab ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\ScaleLab"
InstallDirRegKey HKCU "${LISTED}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName ScaleLab
VIAddVersionKey /LANG=0 FileDescription "ScaleLab Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_ALWAYSSHOW
!define MUI_LANGDLL_REGISTRY_ROOT HKCU
!define MUI_LANGDLL_REGISTRY_KEY "${LISTED}"
!define MUI_LANGDLL_REGISTRY_VALUENAME SetupLanguage
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\ScaleLab.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!include texts.nsh
!insertmacro MUI_RESERVEFILE_LANGDLL

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; By name, as the folder may hold the user's files too.
!macro RemoveApp
  !insertmacro WaitUntilClosed ScaleLab.exe
  !insertmacro WaitUntilClosed scalelab-cli.exe
  ${If} ${FileExists} "$INSTDIR\ScaleLab.exe"
  ${OrIf} ${FileExists} "$INSTDIR\_internal\resources\report.html" ; a virus scanner may take the first
    RMDir /r "$INSTDIR\_internal"
    RMDir /r "$INSTDIR\licences"
  ${EndIf}
  Delete "$INSTDIR\ScaleLab.exe"
  Delete "$INSTDIR\scalelab-cli.exe"
!macroend

; An ending's own default is never written, so its usual program stays.
!macro OfferFor ending
  WriteRegStr HKCU "${CLASSES}\${ending}\OpenWithProgids" "${KIND}" ""
  WriteRegStr HKCU "${AS_AN_APP}\SupportedTypes" "${ending}" ""
!macroend

!macro WithdrawFrom ending
  DeleteRegValue HKCU "${CLASSES}\${ending}\OpenWithProgids" "${KIND}"
  DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${ending}\OpenWithProgids"
  DeleteRegKey /ifnosubkeys /ifnovalues HKCU "${CLASSES}\${ending}"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} 17763 ; Windows 10, version 1809, as Qt needs
    MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
    Abort
  ${EndIf}
  !insertmacro MUI_LANGDLL_DISPLAY
FunctionEnd

Section
  !insertmacro RemoveApp ; an older version's libraries must not mix with the new ones
  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\ScaleLab.lnk" "$INSTDIR\ScaleLab.exe"

  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "$(Table)"
  ; Despite its name, this keeps Windows from making us the default for an ending that has none.
  WriteRegNone HKCU "${CLASSES}\${KIND}" AllowSilentDefaultTakeOver
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '${OPEN}'
  WriteRegStr HKCU "${AS_AN_APP}" FriendlyAppName ScaleLab
  WriteRegStr HKCU "${AS_AN_APP}\shell\open\command" "" '${OPEN}'
  !insertmacro ForEachTable OfferFor
  !insertmacro TellExplorer

  WriteRegStr HKCU "${LISTED}" DisplayName ScaleLab
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "$INSTDIR\ScaleLab.exe"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" SetupLanguage $LANGUAGE
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${LISTED}" EstimatedSize $0
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

Function un.onInit
  !insertmacro MUI_UNGETLANGUAGE
FunctionEnd

Section Uninstall
  !insertmacro RemoveApp
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\ScaleLab.lnk"
  !insertmacro ForEachTable WithdrawFrom
  DeleteRegKey HKCU "${CLASSES}\${KIND}"
  DeleteRegKey HKCU "${AS_AN_APP}"
  DeleteRegKey HKCU "${LISTED}"
  !insertmacro TellExplorer

  ${If} ${Cmd} `MessageBox MB_YESNO|MB_DEFBUTTON2|MB_ICONQUESTION "$(Forget)" /SD IDNO IDYES`
    DeleteRegKey HKCU "Software\ScaleLab"
    RMDir /r "$LOCALAPPDATA\ScaleLab\ScaleLab\sessions"
    RMDir /r "$LOCALAPPDATA\ScaleLab\Logs"
    RMDir "$LOCALAPPDATA\ScaleLab\ScaleLab"
    RMDir "$LOCALAPPDATA\ScaleLab"
  ${EndIf}
SectionEnd
