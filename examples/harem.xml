<?xml version="1.0" encoding="UTF-8"?>
<colHAREM versao="askrel">
<DOC DOCID="aves">
<P><EM ID="1" CATEG="PESSOA" TIPO="INDIVIDUAL">Inês Barata</EM> dirige o
<EM ID="2" CATEG="ORGANIZACAO" TIPO="INSTITUICAO" COREL="1" TIPOREL="vinculo_inst">Centro de Estudos Marinhos</EM>
(<EM ID="3" CATEG="ORGANIZACAO" TIPO="INSTITUICAO" COREL="2" TIPOREL="ident">CEM</EM>), que conta aves há décadas.</P>
<P>A próxima contagem abre o
<ALT><EM ID="4" CATEG="ACONTECIMENTO" TIPO="ORGANIZADO">Festival de Olhão</EM> | Festival de
<EM ID="5" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO" COREL="4" TIPOREL="sede_de">Olhão</EM></ALT>, no
<EM ID="6" CATEG="LOCAL|ORGANIZACAO" TIPO="HUMANO|ADMINISTRACAO" COREL="5" TIPOREL="LOCAL**inclui**5**LOCAL">Algarve</EM>.
<EM ID="7" CATEG="PESSOA" TIPO="INDIVIDUAL" COREL="1" TIPOREL="ident">Barata</EM> espera muitos voluntários.</P>
</DOC>
</colHAREM>
